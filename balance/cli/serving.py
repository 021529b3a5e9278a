"""The command that opens the live page."""

import threading
import webbrowser
from importlib.util import find_spec

import click

from balance.cli.options import plugin_flag
from balance.errors import InputError


@click.command()
@click.argument("study", required=False)
@click.option("--port", type=click.IntRange(0, 65535), help="[8450, or any that is free]")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@plugin_flag
def serve(study: str | None, port: int | None, no_browser: bool, plugins: tuple[str, ...]) -> None:
    """Try values in a browser, and see the game change.

    STUDY is a study file, a game's name or a plugin. The page reads and writes only under the
    current folder, and runs only the plugins that are named here or by STUDY.
    """
    if not all(map(find_spec, ("flask", "waitress", "plotly"))):
        raise InputError("the page needs the extra web: pip install 'boardgame-balance[web]'")
    from balance.plugins import blamed_on_plugins
    from balance.web import server
    from balance.web.workspace import Workspace

    def announce(address: str) -> None:
        click.echo(f"The page is at {address}\nStop it with Ctrl-C. Your edits are kept.")
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    with blamed_on_plugins():
        workspace = Workspace(study, plugins)
        if workspace.start:
            workspace.source(workspace.start)
    server.serve(workspace, port, announce)
