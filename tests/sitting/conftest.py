import pytest
from click.testing import CliRunner

from balance.cli import main


@pytest.fixture
def play(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def playing(typed, *words):
        arguments = ["play", *map(str, words)]
        return CliRunner().invoke(main, arguments, input=typed, catch_exceptions=False)

    return playing
