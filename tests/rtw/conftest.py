import pytest

from .helpers import war


@pytest.fixture
def game():
    return war()
