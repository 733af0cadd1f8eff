import pytest

from .helpers import crescent


@pytest.fixture
def game():
    return crescent()
