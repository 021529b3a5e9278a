import textwrap
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def script():
    """Writes `toy.py`, whose game has this body, and gives its path."""

    def write(body, keywords="", declared="players=2", above="", below="", name="toy.py"):
        parts = [
            "import balance",
            textwrap.dedent(above),
            f"@balance.game({declared})",
            f"def toy(game, {keywords}):",
            textwrap.indent(textwrap.dedent(body).strip(), "    "),
            textwrap.dedent(below),
        ]
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("\n".join(parts) + "\n", encoding="utf-8")
        return name

    return write
