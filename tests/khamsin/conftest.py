import pytest

from .helpers import loaded


@pytest.fixture
def game():
    return loaded()
