"""Steps share out what is left, so progress only ever goes forward."""

import pytest

from sameas.core.progress import reporting, step, steps


def test_a_step_takes_its_share_of_what_is_left_of_the_step_around_it():
    calls = []
    with reporting(lambda done, total: calls.append(done / total)):
        with step(0.2):
            pass
        with step(0.5):
            assert list(steps("ab", 2, 0.5)) == ["a", "b"]
    assert calls == [0, 0.2, 0.3, 0.4, 0.6, 1]


def test_a_run_that_fails_is_not_reported_as_done_and_nor_is_later_work():
    calls = []
    with pytest.raises(KeyError), reporting(lambda done, _: calls.append(done)), step(0.5):
        raise KeyError
    with step(0.5):
        assert list(steps("ab", 2, 0.5)) == ["a", "b"]
    assert calls == [0]
