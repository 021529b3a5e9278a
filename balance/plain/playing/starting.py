"""What a new process does before it plays any game."""

import io
import os
import signal
import sys
import threading
import time
from pathlib import Path
from typing import Any, NoReturn

_POLL_SECONDS = 0.5


def start_worker(parent: int) -> None:
    """Silence the games, leave Ctrl-C to the parent, and exit once the parent has died."""
    sys.stdout = sys.stderr = Path(os.devnull).open("w", encoding="utf-8", errors="ignore")  # noqa: SIM115
    sys.stdin = io.StringIO()
    sys.breakpointhook = _no_debugger
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_leave_with, args=(parent,), daemon=True).start()


def _no_debugger(*_: Any, **__: Any) -> NoReturn:
    raise RuntimeError("the game has reached a breakpoint(), and a run has no terminal for it")


def _leave_with(parent: int) -> None:
    if os.getppid() == parent:  # on Windows a launcher may stand between the two
        while os.getppid() == parent:
            time.sleep(_POLL_SECONDS)
        os._exit(1)
