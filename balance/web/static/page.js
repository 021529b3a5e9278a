// The page as a whole: where it starts from, saving, and earlier results.

import "./controls.js";
import "./replay.js";
import { attempt, byId, fill, make, onSubmit, option } from "./dom.js";
import { drawCharts } from "./live.js";
import { ask, askTab, describe, download, flush, on, open, resume, session } from "./session.js";
import { drawCurves } from "./tasks.js";
import { answerOf, downloadsOf, findingsOf, scorecardOf } from "./verdicts.js";
import { showView } from "./views.js";

async function showCatalogue() {
  const { games, studies, folders, drafts, picks } = await ask("GET", "catalogue");
  const group = (label, options) => options.length > 0 && make("optgroup", { label }, options);
  const opening = (how, text) => option(JSON.stringify(how), text);
  const edits = Object.entries(drafts).filter(([tab]) => tab !== session.tab);
  const about = (draft) => describe({ ...draft.rules, ...draft.changes }).slice(0, 50) || `${draft.players} players`;
  fill(byId("start"),
    group("Games", Object.entries(games).map(([start, title]) => opening({ start }, title))),
    group("Studies", studies.map((start) => opening({ start }, start))),
    group("Earlier edits", edits.map(([copied, draft]) => opening({ copied }, `${draft.start}: ${about(draft)}`))));
  byId("start").value = JSON.stringify({ start: session.draft?.start });
  fill(byId("folder"), folders.length ? folders.map((path) => option(path)) : option("", "None yet"));
  if (!byId("pick").length) fill(byId("pick"), option("", "by its number"), picks.map((pick) => option(pick)));
}

async function openFolder() {
  const path = byId("folder").value;
  if (!path) throw new Error("No result folder lies under the folder in which the page was started.");
  fill(byId("earlier"), make("p.hint", {}, "Reading its games"));
  const verdict = await ask("GET", `folder?path=${encodeURIComponent(path)}`).finally(() => fill(byId("earlier")));
  fill(byId("earlier"),
    make("h2", {}, verdict.title), make("p.hint", {}, verdict.subtitle), answerOf(verdict),
    scorecardOf({ "Its own rules": verdict.scorecard }), findingsOf(verdict), downloadsOf(path));
}

async function save() {
  await flush();
  const { path } = await askTab("POST", "study", { name: byId("name").value });
  const quoted = /^[\w.-]+$/.test(path) ? path : `"${path}"`;
  byId("saved").textContent = `Saved. This gives the same numbers: balance run ${quoted}`;
  await showCatalogue();
}

on("opened", () => {
  document.title = `${session.form.title} – balance`;
  byId("title").textContent = session.form.title;
  byId("name").value = session.draft.name;
  byId("saved").textContent = "";
});

onSubmit(byId("starting"), async () => {
  await flush();
  await open(JSON.parse(byId("start").value));
  await showCatalogue();
});
onSubmit(byId("saving"), save);
onSubmit(byId("choosing"), openFolder);
for (const [what, name] of [["report", "report.html"], ["workbook", "tables.xlsx"]]) {
  byId(what).onclick = () => attempt(byId(what).parentElement, () => download(`tabs/${session.tab}/${what}`, name));
}
byId("view-figures").addEventListener("shown", drawCharts);
byId("view-tasks").addEventListener("shown", drawCurves);
byId("view-folders").addEventListener("shown", () => attempt(byId("choosing"), showCatalogue));

showView("view-figures");
await attempt(byId("starting"), () => resume().finally(showCatalogue));
