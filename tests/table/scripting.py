"""A table with no web server, whose browsers are one generator of requests."""

import json
from contextlib import suppress
from queue import Empty

from hexwar_core.bots.human import Quit
from hexwar_core.table.feeds import Client
from hexwar_core.table.sidecar import Sidecar
from hexwar_core.table.table import Request, Table


class Tab:
    """A browser's tab. Each method but `last` gives a request for the script to yield."""

    def __init__(self, *seats):
        self.messages = []
        self.client = Client(seats, lambda text: self.messages.append(json.loads(text)))

    def last(self, key):
        return next(message[key] for message in reversed(self.messages) if key in message)

    @property
    def question(self):
        return self.last("status")["question"]

    def ask(self, type, *actions, **more):
        ticket = self.messages and self.last("status")["ticket"]
        fields = {"id": f"{self.client.seats}{len(self.messages)}", "ticket": ticket or ""} | more
        return self.client, Request(type=type, actions=list(actions), **fields)

    def act(self, *actions, **more):
        return self.ask("act", *actions, **{"sure": True} | more)


class _Script:
    def __init__(self, requests):
        self._requests = requests

    def get(self, wait, timeout):
        if not wait:
            raise Empty
        if (request := next(self._requests, None)) is None:
            raise Quit
        return request


def run(match, path, requests, own_dice=False):
    """Play until the requests end. The table takes one each time that it waits for a person."""
    sidecar = Sidecar.beside(path, match.people, match.is_resumed)
    sidecar.own_dice |= own_dice
    table = Table(match, path, sidecar)
    table.inbox = _Script(requests)
    with suppress(Quit):
        table.play()
        table.linger()
    assert next(requests, None) is None
