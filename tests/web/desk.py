"""The page's server within the test's own process. Its runs are planned, but never played."""

import io
from itertools import count

from balance.web.app import make_app
from balance.web.tabs import Tabs
from balance.web.workspace import Workspace

_IDS = count()


class Desk:
    def __init__(self, start=None, **opening):
        self.restart()
        self.open(start=start, **opening)

    def restart(self):
        self.tabs = Tabs(workspace := Workspace())
        self._client = make_app(workspace, self.tabs, "t", 8450).test_client()

    def open(self, **opening):
        self.shown = self.ask("POST", "tabs", json=opening)

    def send(self, method, path, **body):
        headers = {"Host": "localhost:8450", "X-Token": "t"}
        path = path.replace("~", f"tabs/{self.shown['tab']}", 1) if "~" in path else path
        return self._client.open(f"/api/{path}", method=method, headers=headers, **body)

    def ask(self, method, path, **body):
        response = self.send(method, path, **body)
        assert response.status_code == 200, response.json
        return response.json if response.is_json else response.data

    def edit(self, kind, **fields):
        edit = {"id": str(next(_IDS)), "kind": kind, **fields}
        self.shown = self.ask("POST", "~/edits", json=edit)
        return self.shown

    def set(self, name, value):
        is_rule = name in self.shown["values"]["rules"]
        return self.edit("rule" if is_rule else "seating", name=name, value=value)

    def view(self, name):
        return next(view for view in self.shown["tables"] if view["name"] == name)

    def rows(self, name):
        return self.view(name)["table"]["rows"]

    def change(self, name, **fields):
        return self.edit("table", name=name, table=self.view(name)["table"] | fields, what="edit")

    def write(self, name, row, column, text):
        rows = [list(cells) for cells in self.rows(name)]
        rows[row][column] = text
        return self.change(name, rows=rows)

    def drop(self, files):
        contents = {n: c if isinstance(c, bytes) else c.encode() for n, c in files.items()}
        uploads = [(io.BytesIO(content), name) for name, content in contents.items()]
        self.shown = self.ask("POST", "~/files", data={"files": uploads})
        return self.shown

    @property
    def plan(self):
        return self.tabs.get(self.shown["tab"]).runs[-1].plan

    @property
    def played(self):
        """The cell in which the present version is played."""
        assert (self.shown["problem"], self.plan.number) == (None, self.shown["version"])
        return next(c for c in self.plan.comparison.cells if c.variant == self.plan.variant)


def ring(city="C", cities=14, header="from,to,length"):
    rows = (f"{city}{n},{city}{(n + 1) % cities},{2 + n % 3}\n" for n in range(cities))
    return f"{header}\n{''.join(rows)}"
