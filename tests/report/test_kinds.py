"""One table ranks findings."""

import re

from balance.sections import DETAIL, Finding, Kind
from tests.helpers import ROOT


def test_the_table_is_written_in_the_order_that_it_gives():
    assert list(Kind) == sorted(Kind, reverse=True)


def test_kind_comes_before_size_and_a_plugins_number_finds_its_place():
    findings = [
        Finding("plain detail", size=9),
        Finding("a plugin's", DETAIL + 3),
        Finding("small", Kind.SIDE_EFFECT, size=0.1),
        Finding("large", Kind.SIDE_EFFECT, size=0.7),
        Finding("as large", Kind.SIDE_EFFECT, size=0.7),
    ]
    ranked = [finding.text for finding in sorted(findings, key=lambda finding: finding.rank)]
    assert ranked == ["large", "as large", "small", "a plugin's", "plain detail"]


def test_no_module_computes_an_importance():
    offset = re.compile(r"\b(DOUBT|WARNING|VERDICT|EFFECT|OVERVIEW|DETAIL|LEAD|Kind\.\w+) [-+] ")
    files = (ROOT / "balance").rglob("*.py")
    assert [file for file in files if offset.search(file.read_text(encoding="utf-8"))] == []
