import pytest

import hexwar_core


@pytest.fixture(scope="session")
def game():
    """The game as it is shipped."""
    return hexwar_core.load("rtw")
