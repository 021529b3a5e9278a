"""Play the example studies, and put their Markdown reports here. Run it from the project's root.

python reports/examples/regenerate.py [NAME ...]
"""

import shutil
import subprocess
import sys
from pathlib import Path

EXAMPLES = {
    "ticket-to-ride": ("run", "configs/demo.toml"),
    "ticket-to-ride-tune": ("tune", "configs/ticket-to-ride-tune.toml"),
    "ticket-to-ride-tickets": ("price", "configs/ticket-to-ride-tickets.toml"),
    "zug-nach-westen-river": ("run", "configs/zug-nach-westen-river.toml"),
    "taschkent-dice": ("run", "configs/taschkent-dice.toml"),
    "oregon-seats": ("run", "configs/oregon-seats.toml"),
}


def main() -> None:
    for name in sys.argv[1:] or EXAMPLES:
        example = Path(__file__).parent / name
        verb, study = EXAMPLES[name]
        folder = Path("reports", Path(study).stem)  # the reports' replay commands name it
        command = [
            sys.executable,
            "-m",
            "balance",
            verb,
            study,
            "--out",
            str(folder),
            "--overwrite",
        ]
        subprocess.run(command, check=True)
        shutil.rmtree(example, ignore_errors=True)
        shutil.copytree(folder / "figures", example / "figures")
        shutil.copy(folder / "report.md", example)


if __name__ == "__main__":
    main()
