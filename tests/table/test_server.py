"""The command and the server's guards. Every forged header goes to this test's own server."""

import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from hexwar_core.records.format import Record
from hexwar_core.table.server import MAX_MESSAGE
from table.driving import Server
from toys import SKIRMISH


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    started = Server(tmp_path_factory.mktemp("table"), SKIRMISH, "--bot", "human", "--port", 0)
    yield started
    started.kill()


def get(server, path="/", **headers):
    link = HTTPConnection(urlsplit(server.url).netloc)
    link.request("GET", path, headers=headers)
    with link.getresponse() as response:
        found = response.status, response.read().decode()
    link.close()
    return found


def socket(server, **how):
    return connect(f"ws://{urlsplit(server.url).netloc}/seat", proxy=None, **how)


def closing_code(server, *texts):
    with socket(server) as link, pytest.raises(ConnectionClosed) as closed:
        for text in texts:
            link.send(text)
        link.recv(5)
    return closed.value.rcvd.code


def hello(link):
    return json.dumps({"token": urlsplit(link).fragment})


def test_each_seat_has_a_link_on_loopback_and_the_page_holds_no_secret(server):
    assert list(server.seats) == ["red", "blue"] and len({server.url, *server.seats.values()}) == 3
    assert urlsplit(server.url).hostname == "127.0.0.1"
    with socket(server) as link:
        link.send(hello(server.seats["blue"]))
        link.send('{"type": "sit", "side": "red"}')
        assert json.loads(link.recv(5))["status"]["sides"] == ["blue"]
    (status, page), seed = get(server), Record(server.record).header.seed
    assert status == 200 and seed > 2**64
    assert not any(word in page for word in (str(seed), "Militia", urlsplit(server.url).fragment))
    assert {get(server, path)[0] for path in ("/game.jsonl", "/../game.table.json")} == {404}


def test_another_host_or_origin_is_refused(server):
    assert get(server, Host="evil.example")[0] == 400
    for origin in ("http://evil.example", "http://127.0.0.1:1", "null"):
        with pytest.raises(InvalidStatus):
            socket(server, origin=origin)


def test_a_wrong_token_or_a_bad_message_ends_its_own_connection(server):
    seated = hello(server.seats["red"])
    assert closing_code(server, '{"token": "\\u00e9"}') == 4001
    for text in ("[", '{"type": "load", "text": "/etc/passwd"}', b"\0"):
        assert closing_code(server, text) == closing_code(server, seated, text) == 1008
    assert closing_code(server, seated, " " * (MAX_MESSAGE + 1)) == 1009
    assert get(server)[0] == 200 and Record(server.record).decisions == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--host", "192.0.2.1"], "--public-url"),
        (["--public-url", "example.org"], "must be like"),
        (["--bot", "red=random", "--bot", "blue=random"], "--side"),
        (["--side", "red", "--bot", "red=random"], "is yours"),
        (["--side", "green"], "green"),
    ],
)
def test_a_table_that_cannot_be_set_is_refused(cli, arguments, message):
    assert message in cli("serve", SKIRMISH, "--no-browser", *arguments).refusal


def test_a_port_that_is_taken_is_named(cli, server):
    port = urlsplit(server.url).port
    assert str(port) in cli("serve", SKIRMISH, "--port", port, "--record", "g.jsonl").refusal
