import pytest

import hexwar_core as hexwar


@pytest.fixture(scope="session")
def game():
    return hexwar.load("crusader_blocks")
