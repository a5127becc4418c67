import pytest

from tests.metrics.simulation import SOUND_INTERVALS, SOUND_TESTS, coverage, false_alarms


@pytest.mark.parametrize("name", SOUND_INTERVALS)
def test_a_95_percent_interval_covers_92_to_98(name):
    assert 0.92 <= coverage(*SOUND_INTERVALS[name], trials=400) <= 0.98


@pytest.mark.parametrize("name", SOUND_TESTS)
def test_a_paired_test_holds_its_level(name):
    # A test whose level is exactly 5% stays under this in 99 of 100 such simulations.
    assert false_alarms(*SOUND_TESTS[name], trials=250) <= 0.085
