"""The forecast of a training's length, on a clock that the test sets."""

from types import SimpleNamespace

import pytest

from balance.learning.teaching import _Training
from balance.runs.progress import Progress
from balance.system import pace


@pytest.mark.parametrize("resumed_at", [0, 0.5])
def test_a_slow_start_is_no_part_of_the_forecast(monkeypatch, resumed_at):
    """Two rounds take 20 seconds each. The rest take 268, and the contests 12% more."""
    clock, notices, progress = SimpleNamespace(now=0.0), [], Progress()
    monkeypatch.setattr(pace, "time", SimpleNamespace(monotonic=lambda: clock.now))
    progress.notice = notices.append
    training = _Training(None, None, None, None, progress)
    training._games_before = 0
    for done in range(2680):
        clock.now += 20 if done < 2 else 0.1
        training._tell(done, resumed_at + (1 - resumed_at) * done / 2680)
    (said,) = notices
    assert said.startswith(("Training will take about 5 min", "Training will take about 6 min"))
