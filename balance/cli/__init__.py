"""The `balance` command. Heavy libraries are imported inside the commands that need them."""

import atexit
import codecs
import gc
import sys
import warnings
from typing import Any

import click

from balance.cli import bench, catalogue, own, playing, running, serving, stored, verifying
from balance.errors import InputError, Notice, unknown
from balance.version import __version__

BAD_INPUT, INTERRUPTED = 2, 130
_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # the libraries make many that stay, and few are garbage
_usual_format = warnings.formatwarning
_SPELLED_OUT = "balance-plainer"
_PLAIN_SIGNS = {
    "−": "-",
    "–": "-",
    "—": "-",
    "±": "+/-",
    "×": "x",
    "…": "...",
    "µ": "u",
    "°": "deg",
}
_PLAIN_SIGNS |= {"•": "-", "·": "-", "“": '"', "”": '"', "’": "'", "≤": "<=", "≥": ">="}


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    """Replace a sign that the output's encoding lacks.

    A letter is written as its code, so that it is not lost.
    """
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end]
    return "".join(_PLAIN_SIGNS.get(sign) or ascii(sign)[1:-1] for sign in lacking), error.end


def _as_note(message: Any, category: type[Warning], *place: Any, **named: Any) -> str:
    if issubclass(category, Notice):
        return f"Note: {message}\n"
    return _usual_format(message, category, *place, **named)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if (
            args[0] not in self.commands
            and not args[0].startswith("-")
            and not ctx.resilient_parsing
        ):
            raise unknown("command", args[0], self.commands)
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        codecs.register_error(_SPELLED_OUT, _spell_out)
        for stream in (sys.stdout, sys.stderr):
            if hasattr(stream, "reconfigure"):
                stream.reconfigure(errors=_SPELLED_OUT)
        warnings.formatwarning = _as_note
        try:
            return super().invoke(ctx)
        except (InputError, click.UsageError) as error:
            message = error.format_message() if isinstance(error, click.UsageError) else error
            click.echo(f"Error: {message}", err=True)
            ctx.exit(BAD_INPUT)
        except KeyboardInterrupt:
            click.echo("Interrupted. Stored games are kept; the same command goes on.", err=True)
            ctx.exit(INTERRUPTED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="balance")
def main() -> None:
    """Balance board games by simulation.

    Start with `balance games`, then `balance run GAME`.
    """
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # this spares Python several passes over all objects at exit


for _command in (
    *(catalogue.games, catalogue.describe, own.init, playing.play, serving.serve),
    *running.question_commands(),
    *(stored.compare, stored.report, stored.ask, stored.replay),
    *(verifying.verify, verifying.debug, bench.bench),
):
    main.add_command(_command)
