"""The statistics that balance works out itself, to spare a run the import of SciPy."""

import numpy as np
import pytest
from scipy.optimize import isotonic_regression
from scipy.special import stdtrit

from balance.stats import critical
from balance.stats.monotone import monotone_fit


@pytest.mark.parametrize("comparisons", [1, 2, 7, 300, 10**4, 10**7])
def test_students_quantile_is_scipys(comparisons):
    for freedom in (*range(1, 300), 1000, 10**4, 10**5):
        wanted = -stdtrit(freedom, critical.ALPHA / 2 / comparisons)
        assert critical.student(freedom, comparisons) == pytest.approx(wanted, rel=1e-9)
    assert np.isnan(critical.student(0, comparisons))


@pytest.mark.parametrize("rises", [True, False])
def test_a_monotone_fit_is_scipys(rises):
    generator = np.random.default_rng(1)
    for length in [*range(1, 15)] * 10:
        values, weights = generator.normal(size=length).round(1), generator.uniform(1, 9, length)
        wanted = isotonic_regression(values, weights=weights, increasing=rises).x
        assert monotone_fit(values, weights, rises) == pytest.approx(wanted)
