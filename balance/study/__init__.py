"""Study files and overrides, validated into cells."""

from balance.study.cells import BASELINE, Cell, Study, load_study

__all__ = ["BASELINE", "Cell", "Study", "load_study"]
