import numpy as np
import pytest

from balance.questions.tuning.surface import fitted_best
from balance.runs.records import Candidate
from balance.study.space import Dimension

DIMENSIONS = [Dimension(f"w{n}", -1, 1) for n in range(30)]
START = {d.name: 0.0 for d in DIMENSIONS}


def noisy_candidates(loss, seed):
    rng = np.random.default_rng(seed)
    return [
        Candidate(
            point=dict(zip(START, x.tolist(), strict=True)),
            settings={},
            distance=1,
            loss=loss(x) + rng.normal(0, 0.03),
            games=1000,
        )
        for x in rng.normal(0, 0.33, (240, len(DIMENSIONS)))
    ]


@pytest.mark.parametrize("seed", range(3))
def test_two_wrong_weights_among_thirty_are_found_though_no_candidate_beats_the_start(seed):
    best = np.array([0.3, -0.3] + [0] * 28)

    def loss(x):
        return 0.2 * float(((x - best) ** 2).sum())

    candidates = noisy_candidates(loss, seed)
    found = np.array(list(fitted_best(candidates, DIMENSIONS, START, stride=1).values()))
    assert min(candidate.loss for candidate in candidates) > loss(np.zeros(30))
    assert loss(found) < loss(np.zeros(30)) / 4


def test_weights_that_make_no_difference_mostly_stay():
    found = fitted_best(noisy_candidates(lambda x: 0, 0), DIMENSIONS, START, stride=1)
    assert sum(value == 0 for value in found.values()) >= 20
