"""No command replaces or removes another run's files, its own input, or a user's edit."""

import errno
import io
import json
import random
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest
from PIL import Image

import balance
from balance.charts.files import render
from balance.runs import store
from balance.runs.single_files import is_replaceable, write_single_file
from balance.sections import Picture
from balance.system import disk
from tests.helpers import ROOT

CARDS = "card,worth,cost\nA,3,3\nB,4,4\nC,5,5\nDragon,6,2\n"

pytestmark = pytest.mark.usefixtures("_no_pictures")


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def contents(folder):
    files = (file for file in Path(folder).rglob("*") if file.is_file() and file.name != ".lock")
    return {file: file.read_bytes() for file in files}


def refused(result, message):
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.fixture
def price(stall, cli):
    write("cards.csv", CARDS)
    write("s.toml", f'game = "{stall}"\ngames = 3000\nrules.cards = "cards.csv"')
    return lambda *flags: cli("price", "s.toml", "--column", "cost", "--no-panel", *flags)


def test_overwrite_replaces_only_the_studys_own_default_folder(dice, cli):
    for name, seed in (("a/study", 1), ("b/study", 2), ("a/same", 3), ("b/same", 4)):
        write(f"{name}.toml", f'game = "{dice}"\ngames = 30\nseed = {seed}')
        cli("run", f"{name}.toml")
    for name in ("b/study", "b/same"):
        write(f"{name}.toml", f'game = "{dice}"\ngames = 30\nseed = 9')
        assert cli("run", f"{name}.toml", "--overwrite").exit_code == 0
    seeds = {path.name: balance.load(path).manifest.seed for path in Path("reports").iterdir()}
    assert seeds == {"a": 1, "b": 9, "same": 3, "same-2": 9}


def test_overwrite_prefers_the_folder_with_these_very_games(dice, cli):
    for flags in (["--seed", 1], ["--seed", 2], ["--seed", 2, "--overwrite"]):
        cli("run", dice, "--games", 30, *flags)
    assert [balance.load(f"reports/{n}").manifest.seed for n in ("dice", "dice-2")] == [1, 2]


@pytest.mark.parametrize("flags", [[], ["--overwrite"]])
@pytest.mark.parametrize("words", ["report A", "report A C", "compare A C"])
def test_no_report_goes_into_another_run(dice, cli, words, flags):
    for seed, name in enumerate("ABC"):
        balance.run(dice, games=30, seed=seed, out=name).to_excel()
    before = contents("B")
    refused(cli(*words.split(), "--out", "B", *flags), "B holds a run")
    assert contents("B") == before


def test_a_folder_holds_one_consistent_report(dice, cli):
    for seed, name in enumerate("AB"):
        balance.run(dice, games=30, seed=seed, out=name)
    assert [cli("report", "A", "--out", "R", "--xlsx").exit_code for _ in range(2)] == [0, 0]
    before = contents("R")
    for words in ("compare A B", "report B", f"run {dice}"):
        refused(cli(*words.split(), "--out", "R"), "--overwrite")
    assert contents("R") == before
    assert cli("compare", "A", "B", "--out", "R", "--overwrite").exit_code == 0
    names = {file.name for file in Path("R").glob("[!.]*.*")}
    assert names == {"changes.csv", "findings.json", "report.html", "report.md", "ledger.jsonl"}


def test_documents_on_other_runs_get_other_default_folders(dice, cli):
    for seed, name in enumerate("ABC"):
        balance.run(dice, games=30, seed=seed, out=name)
    for names in ("AB", "AC", "AB"):
        cli("report", *names)
    assert sorted(path.name for path in Path("reports").iterdir()) == ["combined", "combined-2"]


@pytest.mark.parametrize("flags", [[], ["--overwrite"]])
def test_an_edited_price_list_stops_the_command_before_it_plays(price, cli, flags):
    assert price("--out", "R").exit_code == 0
    write("R/priced/cards.csv", CARDS.replace("Dragon", "Drake"))
    before = contents("R")
    refused(price("--out", "R", *flags), "cards.csv was changed since balance wrote it")
    assert contents("R") == before
    assert cli("report", "R").exit_code == 0
    assert "Drake" in Path("R/priced/cards.csv").read_text()


@pytest.mark.parametrize(
    "words", ["run R/priced/study.toml", "run s.toml --set cards=R/priced/cards.csv"]
)
def test_a_command_never_removes_its_own_input(price, cli, words):
    price("--out", "R")
    before = contents("R")
    refused(cli(*words.split(), "--out", "R", "--overwrite"), "this command reads R")
    assert contents("R") == before


def test_an_edited_workbook_stays_while_the_run_goes_on(dice, cli):
    balance.run(dice, games=30, out="R").to_excel().write_bytes(b"my notes")
    assert balance.run(dice, games=60, out="R").store.games == 60
    refused(cli("report", "R", "--xlsx"), "tables.xlsx was changed")
    assert Path("R/tables.xlsx").read_bytes() == b"my notes"


def test_the_verdicts_of_an_earlier_check_do_not_outlive_their_games(dice, cli):
    cli("check", dice, "--games", 30, "--out", "R")
    assert Path("R/check.md").exists()
    cli("run", dice, "--games", 60, "--out", "R")
    assert not Path("R/check.md").exists()


def test_results_do_not_write_into_a_folder_that_another_run_has_taken(dice, cli):
    first = balance.run(dice, games=30, out="R")
    balance.run(dice, games=30, seed=2, out="R", overwrite=True)
    with pytest.raises(balance.InputError, match="now holds another run"):
        first.report()


def test_a_run_in_a_folder_called_panel_is_nobodys_side_run(dice, cli):
    balance.run(dice, games=30, out="R/panel")
    before = contents("R/panel")
    assert cli("run", dice, "--games", 30, "--out", "R", "--overwrite").exit_code == 0
    refused(cli("run", dice, "--games", 30, "--out", "R", "--panel-games", 30), "other results")
    assert contents("R/panel") == before
    cli("run", dice, "--games", 30, "--out", "S", "--panel-games", 30)
    refused(cli("run", dice, "--out", "S/panel", "--overwrite"), "is a part of the run in S")


def test_files_of_a_release_without_checksums_are_set_aside(dice, cli):
    shutil.copytree(ROOT / "tests/runs/format-1-later/price", "R")
    write("R/priced/cards.csv", "my prices")
    assert cli("run", dice, "--games", 30, "--out", "R", "--overwrite").exit_code == 0
    assert Path("R/kept/priced/cards.csv").read_text() == "my prices"


def test_a_named_file_is_replaced_only_while_it_is_as_balance_wrote_it(dice, cli):
    results = balance.run(dice, games=30)
    picture = render(Picture("p", "", lambda figure: figure.subplots()))
    for name, content in (("a.xlsx", results.workbook()), ("a.png", picture), ("a.toml", b"a=1\n")):
        for _ in range(2):
            write_single_file(Path(name), content)
        assert is_replaceable(Path(name))
    assert zipfile.ZipFile("a.xlsx").testzip() is None
    Image.open(io.BytesIO(Path("a.png").read_bytes())).verify()
    write("a.toml", Path("a.toml").read_text().replace("a=1", "a=2"))
    book = openpyxl.load_workbook("a.xlsx")
    book.save("a.xlsx")
    assert not is_replaceable(Path("a.toml"))
    with pytest.raises(balance.InputError, match="or was changed since"):
        results.to_excel("a.xlsx")


def test_a_file_that_a_scanner_holds_for_a_moment_is_written_all_the_same(tmp_path, monkeypatch):
    replace, tries = Path.replace, []

    def as_on_windows(self, target):
        tries.append(target)
        if len(tries) < 3:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    disk.write_atomically(tmp_path / "file", b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"new"]


def test_our_own_bug_is_not_blamed_on_the_manifest(dice, cli, monkeypatch):
    balance.run(dice, games=30, out="R", report=False)
    monkeypatch.setattr(store, "decode", lambda *_: {}["a bug"])
    with pytest.raises(KeyError, match="a bug"):
        _ = balance.load("R").summary
    manifest = Path("R/manifest.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes())))
    with pytest.raises(balance.InputError, match="has changed since balance wrote it"):
        _ = balance.load("R").summary


class Desk:
    """A user with a few studies and folders, who remembers all that must not get lost."""

    STUDIES = ("a/study.toml", "b/study.toml", "a/game.toml", "b/game.toml")
    FOLDERS = ("X", "Y", "X/fresh", "reports/a", "reports/game")

    def __init__(self, cli, game, seed):
        self.cli, self.game, self.rng = cli, game, random.Random(seed)
        self.runs = {}  # by folder: the study that played it, and its games
        self.edits = {}
        self.seeds = iter(range(1, 10_000))
        for study in self.STUDIES:
            self.edit_a_study(study)

    def edit_a_study(self, study=None):
        text = f'game = "{self.game}"\ngames = 400\nseed = {next(self.seeds)}\nplayers = 2\n'
        text += "targets.rounds.min = 2\nsearch.length = [1, 2]"
        write(study or self.rng.choice(self.STUDIES), text)

    def edit_a_file(self):
        names = ("report.md", "summary.csv", "tuned.toml", "tables.xlsx", "check.md", "notes.txt")
        folders = [*self.runs, *map(Path, self.FOLDERS[:2])]
        file = self.rng.choice(folders) / self.rng.choice(names)
        earlier = file.read_text("latin-1") if file.exists() else ""
        write(file, f"{earlier if file.suffix == '.toml' else ''}\n# {next(self.seeds)}")
        self.edits[file] = file.read_bytes()

    def move_an_edit_away(self):
        if self.edits:
            file = self.rng.choice(sorted(self.edits))
            file.unlink()
            del self.edits[file]

    def play(self):
        rng = self.rng
        tuned = [
            str(file) for file in sorted(Path().rglob("tuned.toml")) if "kept" not in file.parts
        ]
        study, out = rng.choice([*self.STUDIES, *tuned]), rng.choice([None, None, *self.FOLDERS])
        overwrite, read = rng.random() < 0.5, Path(study).read_bytes()
        words = [rng.choice(["run", "run", "check", "tune"]), study, *self.flags(out, overwrite)]
        self.cli(*words, *rng.choice([[], ["--no-report"]]))
        assert Path(study).read_bytes() == read
        for folder, (owner, games) in list(self.runs.items()):
            if not games <= self.games_in(folder):
                is_named = Path(out) == folder if out else owner == study
                assert overwrite, (words, folder)
                assert is_named, (words, folder)
                del self.runs[folder]
        for folder in sorted(manifest.parent for manifest in Path().rglob("manifest.json")):
            if folder not in self.runs:
                self.runs[folder] = study, self.games_in(folder)

    def report(self):
        if self.runs:
            rng, folders = self.rng, sorted(self.runs)
            one, other = rng.choice(folders), rng.choice(folders)
            words = rng.choice(
                [["report", one, "--xlsx"], ["report", one, other], ["compare", one, other]]
            )
            out = rng.choice([None, *self.FOLDERS])
            is_own = len(words) == 3 and words[2] == "--xlsx" and out in (None, str(one))
            others = [folder for folder in folders if not (is_own and folder == one)]
            before = {folder: self.own_files(folder) for folder in others}
            self.cli(*words, *self.flags(out, rng.random() < 0.5))
            assert {folder: self.own_files(folder) for folder in others} == before, words

    def flags(self, out, overwrite):
        return [*(["--out", out] if out else []), *(["--overwrite"] if overwrite else [])]

    def own_files(self, folder):
        return {file: data for file, data in contents(folder).items() if file.parent == folder}

    def games_in(self, folder):
        """Each stored deal, with all that decides its games."""
        if not (folder / "manifest.json").exists():
            return set()
        results = balance.load(folder)
        games = results.games
        return {
            (results.manifest.seed, *key) for key in zip(games.variant, games.game, strict=True)
        }


@pytest.mark.parametrize("seed", range(3))
def test_no_sequence_of_commands_loses_a_run_or_an_edit(dice, cli, seed):
    desk = Desk(cli, dice, seed)
    steps = [desk.play] * 5 + [desk.report] * 2
    steps += [desk.edit_a_study, desk.edit_a_file, desk.move_an_edit_away]
    for _ in range(45):
        desk.rng.choice(steps)()
        assert {file: file.read_bytes() for file in desk.edits} == desk.edits
    assert len(desk.runs) >= 4
