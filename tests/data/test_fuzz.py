"""Spoilt input loads or is refused. `benchmarks/fuzz.py` runs the same trials for longer."""

from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from data.fuzzing import TRIALS, Trials, loads


@pytest.mark.parametrize("name", TRIALS)
def test_spoilt_input_loads_or_is_refused(name, tmp_path):
    trial, accepted = getattr(Trials(tmp_path), name), Counter()

    @settings(max_examples=20)
    @given(st.integers(0, 10**5))
    def run(seed):
        accepted[loads(trial, Random(seed))] += 1

    run()
    assert accepted[False]
