import pytest

from .helpers import crusader


@pytest.fixture
def game():
    return crusader()
