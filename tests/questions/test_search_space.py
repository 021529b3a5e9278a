"""Which candidates a tuning tries. No game is played."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from balance import InputError
from balance.engine import Parameters, parameter
from balance.questions.tuning.few_changes import FewChanges
from balance.questions.tuning.problems import RulesProblem
from balance.questions.tuning.searching import Budget, Search
from balance.runs.options import RunOptions
from balance.runs.records import Candidate
from balance.study.space import Dimension, read_space


class Odds(Parameters):
    chance: float = parameter(0.5, "A real number", low=-9, high=9999)


def dimension(**span):
    (found,) = read_space(SimpleNamespace(parameters=Odds), {"chance": span}, 2, Path())
    return found


def tried(dimensions, candidates, loss_of, start=None, seed=1, few=None):
    """The points of a search in which `loss_of` stands in for the games. None is illegal."""
    problem = SimpleNamespace(dimensions=dimensions, few=few, study=SimpleNamespace(seed=seed))
    problem.first_points = lambda options: [start] if start else []
    problem.distance = lambda point: 0
    search = Search(problem, RunOptions(), [], lambda candidates: None)
    search._play = lambda point: Candidate(
        point=point, settings={}, distance=0, loss=loss_of(point)
    )
    search.run(Budget(candidates, None))
    return search.candidates


@pytest.mark.parametrize(
    ("span", "values"),
    [
        ({"min": 0, "max": 1, "step": 0.1}, [n / 10 for n in range(11)]),
        ({"min": 0, "max": 0.9, "step": 0.3}, [0, 0.3, 0.6, 0.9]),
        ({"min": 0.1, "max": 0.3, "step": 0.2}, [0.1, 0.3]),
        ({"min": -0.3, "max": 0.45, "step": 0.3}, [-0.3, 0, 0.3]),
    ],
)
def test_every_step_is_tried_once_as_it_would_be_written(span, values):
    candidates = tried([dimension(**span)], 50, lambda point: point["chance"], {"chance": 0.3})
    assert sorted(candidate.point["chance"] for candidate in candidates) == values


def problem_of(**span):
    cell = SimpleNamespace(players=2, parameters=Odds())
    return RulesProblem(SimpleNamespace(space=[dimension(**span)], cells=[cell]))


def test_the_search_starts_from_a_default_that_is_on_a_step():
    assert problem_of(min=0, max=1, step=0.1).start == {"chance": 0.5}
    assert problem_of(min=0, max=0.9, step=0.3).start is None


def test_a_step_is_played_with_all_its_digits():
    point = {"chance": 1000.25}
    assert problem_of(min=1000, max=1001, step=0.25).settings(point) == point


@pytest.mark.parametrize("step", [0, -0.1, 1.1, float("inf"), float("nan")])
def test_a_step_must_fit(step):
    with pytest.raises(InputError, match="does not fit"):
        dimension(min=0, max=1, step=step)


def test_the_search_steers_away_from_illegal_rules():
    """Half of the range is illegal. Unaware of that, a sampler keeps exploring the empty half."""
    space = [Dimension("x", 0, 1), Dimension("y", 0, 1)]

    def loss_of(point):
        return None if point["x"] > 0.5 else abs(point["x"] - 0.2) + abs(point["y"] - 0.5)

    late = [
        candidate for seed in range(4) for candidate in tried(space, 50, loss_of, seed=seed)[20:]
    ]
    assert sum(candidate.loss is None for candidate in late) / len(late) < 0.25


@pytest.mark.parametrize(("most", "count"), [(1, 1 + 2 + 3 + 2), (2, 8 + 6 + 4 + 6), (9, 36)])
def test_every_candidate_with_few_changes_is_tried_and_no_other(most, count):
    """A list is one parameter, and the present value of `far` lies outside its range."""
    seats = [Dimension("gift", 0, 1, whole=True, seat=seat) for seat in range(2)]
    space = [Dimension("near", 0, 2, whole=True), *seats, Dimension("far", 5, 6, whole=True)]
    few = FewChanges(most, space, dict.fromkeys((d.name for d in space), 0))
    candidates = tried(space, 99, lambda point: sum(point.values()), few=few)
    changes = [{name.split(",")[0] for name, n in c.point.items() if n} for c in candidates]
    assert (len(candidates), few.size, max(map(len, changes))) == (count, count, min(most, 3))
