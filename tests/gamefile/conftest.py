from itertools import count

import pytest

import hexwar_core as hexwar
from gamefile.kit import write


@pytest.fixture
def sandbox(tmp_path):
    """Loads the sandbox with more lines of game file, other sheets, options or variants."""
    numbers = count()

    def load(toml="", *, options=None, variants=(), **changes):
        folder = write(tmp_path / f"game{next(numbers)}", toml, **changes)
        return hexwar.load(folder, variants, options)

    return load
