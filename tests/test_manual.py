"""The manual's links, commands, study files and pointers to docstrings are those of the product."""

import inspect
import pydoc
import re
import shlex

import pytest

from balance.study import load_study
from tests.helpers import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def links(page):
    """Yield the file and the anchor of each link within the project."""
    for target in re.findall(r"\]\((?!https?:)(.+?)\)", prose(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    headings = re.findall("^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_each_link_leads_somewhere(page):
    for file, anchor in links(page):
        assert file.exists(), file
        assert not anchor or anchor in anchors(file), f"{file.name}#{anchor}"


def test_the_readme_links_to_every_page():
    assert set(PAGES[1:]) - {file for file, _ in links(PAGES[0])} == set()


@each_page
def test_each_command_has_the_flags_that_are_shown(page, cli):
    text = page.read_text("utf-8")
    for command in re.findall(r"(?:^|`)balance ([a-z]+ [^`\n]*)", text, re.MULTILINE):
        verb, *words = shlex.split(command.partition(" # ")[0])
        known = re.findall(r"--[\w-]+", cli(verb, "--help").stdout)
        assert known, verb
        assert {word for word in words if word.startswith("--")} <= set(known), command


def test_each_study_can_be_loaded(tmp_path):
    texts = [page.read_text("utf-8") for page in PAGES if page.stem != "learning"]  # names a model
    studies = re.findall(r"```toml\n(.*?)```", "".join(texts), re.DOTALL)
    assert studies
    for study in studies:
        (tmp_path / "study.toml").write_text(study, "utf-8")
        assert load_study(tmp_path / "study.toml").cells


def test_each_module_that_a_page_points_to_has_the_details():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    modules = re.findall(r'help\("([\w.]+)"\)', text)
    assert modules
    for module in modules:
        assert inspect.getdoc(pydoc.locate(module)).count("\n") > 5, module
