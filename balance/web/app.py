"""The live page's HTTP routes."""

import base64
import io
import mimetypes
import warnings
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from typing import Any, TypeVar

import pydantic
from flask import Blueprint, Flask, Response, abort, current_app, request, send_file
from werkzeug.exceptions import HTTPException

from balance.analysis.picks import PICKS
from balance.api import load
from balance.charts.page import chart_json
from balance.engine.authoring.parameters import explain
from balance.errors import InputError
from balance.plugins import blamed_on_plugins
from balance.report.writing import report_files
from balance.results import Results
from balance.results.replays import Replay
from balance.runs.layout import WORKBOOK
from balance.tables.files import MAX_FILE_BYTES
from balance.web import figures
from balance.web.drafts import Draft, stored_drafts
from balance.web.guard import guard
from balance.web.tabs import Tab, Tabs
from balance.web.tasks import Order
from balance.web.workspace import Workspace, inside

Json = dict[str, Any]
Body = TypeVar("Body", bound=pydantic.BaseModel)

_LIBRARIES = {
    "plotly.js": ("plotly", "package_data/plotly.min.js"),
    "report.css": ("balance.report", "templates/report.css"),
}
_DRAFTS_LISTED = 12
# Python takes these from the Windows registry, where another program may have changed them.
_FILE_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}
_TOO_LARGE = f"the file is larger than the limit of {MAX_FILE_BYTES // 10**6} MB"

# One thread draws all boards, since each thread that does so holds on to that memory.
_painter = ThreadPoolExecutor(1)

api = Blueprint("api", __name__, url_prefix="/api")


class Opening(pydantic.BaseModel):
    start: str | None = None
    resumed: str | None = None
    copied: str | None = None


class Saving(pydantic.BaseModel):
    name: str


class Picking(pydantic.BaseModel):
    game: int | None = None
    pick: str | None = None


def make_app(workspace: Workspace, tabs: Tabs, token: str, port: int) -> Flask:
    for ending, kind in _FILE_TYPES.items():
        mimetypes.add_type(kind, ending)
    app = Flask(__name__)
    app.config.update(WORKSPACE=workspace, TABS=tabs, MAX_CONTENT_LENGTH=MAX_FILE_BYTES)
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
        return {"error": str(error)}, 400

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> tuple[Json, int]:
        return {"error": _TOO_LARGE if error.code == 413 else error.description}, error.code or 500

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


@api.get("/catalogue")
def catalogue() -> Json:
    workspace: Workspace = current_app.config["WORKSPACE"]
    drafts = list(stored_drafts().items())[:_DRAFTS_LISTED]
    with blamed_on_plugins():
        games = workspace.games()
    return {
        "games": games,
        "studies": workspace.studies(),
        "folders": workspace.result_folders(),
        "drafts": {name: draft.model_dump() for name, draft in drafts},
        "picks": list(PICKS),
    }


@api.get("/upload-limit")
def upload_limit() -> Json:
    """Give the upload limit.

    The page checks sizes itself, since the server hangs up on a file that is far too large.
    """
    return {"bytes": MAX_FILE_BYTES, "error": _TOO_LARGE}


@api.post("/tabs")
def open_tab() -> Json:
    with blamed_on_plugins():
        return current_app.config["TABS"].open(**dict(_body(Opening))).described()


@api.delete("/tabs/<name>")
def close_tab(name: str) -> Json:
    current_app.config["TABS"].close(name)
    return {}


@api.put("/tabs/<name>/draft")
def change(name: str) -> Json:
    tab = _tab(name)
    tab.change(_body(Draft))
    return tab.described()


@api.put("/tabs/<name>/files/<parameter>")
def drop_file(name: str, parameter: str) -> Json:
    tab = _tab(name)
    tab.take_file(parameter, request.args.get("name", ""), request.get_data())
    return tab.described()


@api.get("/tabs/<name>/live")
def live(name: str) -> Json:
    """Give the tab's state, with the figures only if they are newer than those `seen`."""
    tab = _tab(name)
    state: Json = {"run": 0, "task": tab.task and tab.task.shown()}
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
    return {"path": _tab(name).save(_body(Saving).name)}


@api.post("/tabs/<name>/task")
def start_task(name: str) -> Json:
    _tab(name).start_task(_body(Order))
    return {}


@api.delete("/tabs/<name>/task")
def stop_task(name: str) -> Json:
    if task := _tab(name).task:
        task.cancel()
    return {}


@api.post("/tabs/<name>/replay")
def pick_replay(name: str) -> Json:
    replay = _tab(name).pick_replay(**dict(_body(Picking)))
    steps = [{"lines": step.lines, "round": step.round} for step in replay.story.steps]
    return {"game": replay.game, "bots": list(replay.bots), "steps": steps}


@api.get("/tabs/<name>/replay/boards/<int:step>")
def replay_board(name: str, step: int) -> Json:
    replay = _replay(name)
    if step >= len(replay.story.steps):
        abort(404)
    png = _painter.submit(replay.picture, step).result()
    return {"picture": png and _as_address(png)}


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


@api.get("/tabs/<name>/<any(report, workbook):what>")
def download(name: str, what: str) -> Response:
    return _file_of(_tab(name).final_results(), what)


@api.get("/folder")
def folder() -> Json:
    return figures.verdict(_stored_results().document)


@api.get("/folder/<any(report, workbook):what>")
def folder_file(what: str) -> Response:
    return _file_of(_stored_results(), what)


def _stored_results() -> Results:
    with warnings.catch_warnings(action="ignore"):  # the report itself says if it is partial
        return load(inside(request.args.get("path", "")))


def _file_of(results: Results, what: str) -> Response:
    """Write the report or workbook afresh, since a file in a folder could hold anything."""
    name = WORKBOOK if what == "workbook" else "report.html"
    content = results.workbook() if what == "workbook" else report_files(results.document)[name]
    return send_file(io.BytesIO(content), download_name=name, as_attachment=True)
