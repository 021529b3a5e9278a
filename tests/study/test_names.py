"""The name of a study, and so of its result folder."""

import pytest

from balance.study import load_study


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("run/suggested/study.toml", "run-suggested"),
        ("run/priced/study.toml", "run-priced"),
        ("run/tuned.toml", "run-tuned"),
        ("run/river.v2.toml", "river.v2"),
        ("mine/study.toml", "mine"),
        ("mine/suggested/study.toml", "suggested"),
        ("mine/tuned.toml", "tuned"),
    ],
)
def test_a_study_that_a_run_wrote_is_named_after_that_run(dice, tmp_path, monkeypatch, file, name):
    path = tmp_path / file
    for written, text in ((tmp_path / "run/manifest.json", "{}"), (path, f'game = "{dice}"')):
        written.parent.mkdir(parents=True, exist_ok=True)
        written.write_text(text)
    assert load_study(path).name == name
    monkeypatch.chdir(path.parent)
    assert load_study(path.name).name == name
