"""The live page's HTTP routes."""

import base64
import io
import mimetypes
import warnings
from concurrent.futures import ThreadPoolExecutor
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

import pydantic
from flask import Blueprint, Flask, Response, abort, current_app, request, send_file
from werkzeug.exceptions import HTTPException

from balance.api import load
from balance.charts.files import render
from balance.charts.page import chart_json
from balance.engine.authoring.parameters import explain
from balance.errors import InputError
from balance.plugins import blamed_on_plugins
from balance.results import Results
from balance.results.replays import Replay
from balance.runs.layout import PAGE, WORKBOOK
from balance.study.variants import BASELINE
from balance.system.disk import checksum
from balance.tables import DataFile
from balance.tables.files import MAX_FILE_BYTES
from balance.web import downloads, figures
from balance.web.drops import TOO_LARGE
from balance.web.edits import Edit
from balance.web.guard import guard
from balance.web.history import SeatedGame
from balance.web.seat import Action
from balance.web.tab import Tab
from balance.web.tabs import Tabs
from balance.web.tasks import Order, values_to_sweep
from balance.web.workspace import FileInTheWay, Workspace, inside, plain_name

MOST_REQUEST_BYTES = 4 * MAX_FILE_BYTES  # several files can be dropped at once

Json = dict[str, Any]
Body = TypeVar("Body", bound=pydantic.BaseModel)

_LIBRARIES = {
    "plotly.js": ("plotly", "package_data/plotly.min.js"),
    "report.css": ("balance.report", "templates/report.css"),
}
# Python takes these from the Windows registry, where another program may have changed them.
_FILE_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}
_REFUSAL = """<!doctype html><title>balance</title>
<link rel="stylesheet" href="/library/report.css">
<h1>balance</h1><div class="answer"><p>{}</p></div>"""

# One thread draws all boards, since each thread that does so holds on to that memory.
_painter = ThreadPoolExecutor(1)

api = Blueprint("api", __name__, url_prefix="/api")


class Opening(pydantic.BaseModel):
    start: str | None = None
    resumed: str | None = None
    copied: str | None = None


class Saving(pydantic.BaseModel):
    name: str
    may_replace: bool = False


class Picking(pydantic.BaseModel):
    variant: str = BASELINE
    game: int | None = None
    pick: str | None = None


def make_app(workspace: Workspace, tabs: Tabs, token: str, port: int) -> Flask:
    for ending, kind in _FILE_TYPES.items():
        mimetypes.add_type(kind, ending)
    app = Flask(__name__)
    app.config.update(WORKSPACE=workspace, TABS=tabs, MAX_CONTENT_LENGTH=MOST_REQUEST_BYTES)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    guard(app, token, port)
    app.register_blueprint(api)

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("page.html")

    @app.get("/library/<name>")
    def library(name: str) -> Response:
        package, path = _LIBRARIES.get(name) or abort(404)
        return send_file(str(files(package) / path), download_name=name)

    @app.errorhandler(InputError)
    def bad_input(error: InputError) -> tuple[Json, int]:
        return {"error": str(error)}, 409 if isinstance(error, FileInTheWay) else 400

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> tuple[Json | str, int]:
        text = f"the request {TOO_LARGE}" if error.code == 413 else error.description or ""
        is_opened = not request.path.startswith("/api/")  # so a person reads the answer
        return _REFUSAL.format(escape(text)) if is_opened else {"error": text}, error.code or 500

    return app


def _body(model: type[Body]) -> Body:
    try:
        return model.model_validate_json(request.get_data())
    except pydantic.ValidationError as error:
        raise explain(error) from None


def _tab(name: str) -> Tab:
    return current_app.config["TABS"].get(name) or abort(410, "This tab has to be opened again.")


def _replay(name: str) -> Replay:
    return _tab(name).replay or abort(404, "No game is picked.")


def _as_address(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def _download(name: str, content: bytes) -> Response:
    response = send_file(io.BytesIO(content), download_name=name, as_attachment=True)
    response.headers["X-Name"] = quote(name)
    return response


@api.get("/catalogue")
def catalogue() -> Json:
    workspace: Workspace = current_app.config["WORKSPACE"]
    with blamed_on_plugins():
        games = workspace.games()
    return {
        "games": games,
        "studies": workspace.studies(),
        "folders": workspace.result_folders(),
        "drafts": current_app.config["TABS"].drafts(),
    }


@api.get("/latest")
def latest() -> Json:
    with blamed_on_plugins():
        return {"draft": current_app.config["TABS"].latest()}


@api.get("/upload-limit")
def upload_limit() -> Json:
    """Give the upload limit.

    The page checks sizes itself, since the server hangs up on a file that is far too large.
    """
    return {"bytes": MAX_FILE_BYTES, "error": TOO_LARGE}


@api.post("/tabs")
def open_tab() -> Json:
    with blamed_on_plugins():
        return current_app.config["TABS"].open(**dict(_body(Opening))).described()


@api.delete("/tabs/<name>")
def close_tab(name: str) -> Json:
    current_app.config["TABS"].close(name)
    return {}


@api.post("/tabs/<name>/refresh")
def refresh(name: str) -> Json:
    (tab := _tab(name)).refresh()
    return tab.described()


@api.post("/tabs/<name>/edits")
def edit(name: str) -> Json:
    tab = _tab(name)
    tab.edit(_body(Edit).root)
    return tab.described()


@api.post("/tabs/<name>/files")
def drop_files(name: str) -> Json:
    tab, uploads = _tab(name), request.files.getlist("files")
    files = [DataFile(plain_name(upload.filename or ""), upload.read()) for upload in uploads]
    names = tab.drop(files, request.form.get("table", ""), "is_named" in request.form)
    return tab.described() | {"dropped": names}


@api.get("/tabs/<name>/versions/<int:number>/tables/<table>")
def download_table(name: str, number: int, table: str) -> Response:
    tab = _tab(name)
    with blamed_on_plugins():
        file = downloads.table_file(tab.start().game, tab.history.version(number), table)
    path = Path(file.name)
    response = _download(f"{path.stem}-v{number}{path.suffix}", file.content)
    response.headers["X-Note"] = quote(file.loss)
    return response


@api.get("/tabs/<name>/sweep/<rule>")
def sweep_values(name: str, rule: str) -> Json:
    tab = _tab(name)
    with blamed_on_plugins():
        return {"values": values_to_sweep(tab.start(), tab.history.present, rule)}


@api.get("/tabs/<name>/live")
def live(name: str) -> Json:
    """Give the tab's state, with the figures and the tasks only if the page has not seen them."""
    tab = _tab(name)
    records = tab.task_records()
    state: Json = {"run": 0, "tasks_revision": checksum(repr(records).encode())}
    state["tasks"] = None if state["tasks_revision"] == request.args.get("tasks") else records
    if tab.runs:
        run = tab.runs[-1]
        state |= {"run": run.number, "status": run.status(), "revision": run.revision}
        state["runs_going"] = sum(one.is_running for one in tab.runs)
        state["shown"] = None if state["revision"] == request.args.get("seen") else run.shown()
    return state


@api.get("/tabs/<name>/board")
def board(name: str) -> Json:
    run = next(reversed(_tab(name).runs), None)
    if not run or not (drawn := _painter.submit(run.board).result()):
        return {}
    return {"run": run.number, "picture": _as_address(drawn[0]), "caption": drawn[1]}


@api.post("/tabs/<name>/study")
def save(name: str) -> Json:
    return {"path": _tab(name).save(**dict(_body(Saving)))}


@api.post("/tabs/<name>/task")
def start_task(name: str) -> Json:
    _tab(name).start_task(_body(Order))
    return {}


@api.delete("/tabs/<name>/task")
def stop_task(name: str) -> Json:
    if task := _tab(name).task:
        task.cancel()
    return {}


@api.post("/tabs/<name>/runs/<int:run>/replay")
def pick_replay(name: str, run: int) -> Json:
    tab = _tab(name)
    replay = tab.pick_replay(tab.run_of(run), **dict(_body(Picking)))
    steps = [{"lines": step.lines, "round": step.round} for step in replay.story.steps]
    return {"game": replay.game, "bots": list(replay.bots), "steps": steps}


@api.get("/tabs/<name>/replay/boards/<int:step>")
def replay_board(name: str, step: int) -> Json:
    replay = _replay(name)
    if step >= len(replay.story.steps):
        abort(404)
    png = _painter.submit(replay.picture, step, with_words=False).result()
    return {"picture": png and _as_address(png), "lines": replay.position(step)}


@api.get("/tabs/<name>/replay/chances")
def replay_chances(name: str) -> Json:
    replay = _replay(name)
    if (chances := replay.chances) is None or not (chart := replay.chances_chart):
        return {}
    return {
        "unit": chances.index.name,
        "chart": chart_json(chart),
        "lines": replay.turning_points,
    }


@api.get("/tabs/<name>/seat")
def seat(name: str) -> Json:
    return _tab(name).seat.described()


@api.post("/tabs/<name>/seat")
def take_seat(name: str) -> Json:
    return _tab(name).seat.take(_body(SeatedGame))


@api.post("/tabs/<name>/seat/actions")
def act_in_seat(name: str) -> Json:
    return _tab(name).seat.act(_body(Action))


@api.get("/tabs/<name>/seat/board")
def seat_board(name: str) -> Json:
    picture = _tab(name).seat.picture()
    with blamed_on_plugins():
        return {"picture": picture and _as_address(_painter.submit(render, picture).result())}


@api.get("/tabs/<name>/runs/<int:run>/<any(report, workbook):what>")
def download(name: str, run: int, what: str) -> Response:
    tab = _tab(name)
    return _download(*downloads.version_file(tab.run_of(run), tab.history.name, what))


@api.get("/folder")
def folder() -> Json:
    return figures.verdict(_stored_results().document)


@api.get("/folder/<any(report, workbook):what>")
def folder_file(what: str) -> Response:
    content = downloads.folder_file(_stored_results(), what)
    return _download(WORKBOOK if what == "workbook" else PAGE, content)


def _stored_results() -> Results:
    with warnings.catch_warnings(action="ignore"):  # the report itself says if it is partial
        return load(inside(request.args.get("path", "")))
