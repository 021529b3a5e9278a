"""Study files and overrides, validated into cells."""

from balance.study.cells import Cell, Study, load_study
from balance.study.variants import BASELINE

__all__ = ["BASELINE", "Cell", "Study", "load_study"]
