// The page as a whole: what it opens, saving, and the result folders.

import "./controls.js";
import "./decision.js";
import "./figures.js";
import "./outcomes.js";
import "./replay.js";
import "./seat.js";
import "./tables.js";
import "./versions.js";
import { attempt, button, byId, fill, make, onSubmit, option, redraw } from "./dom.js";
import { live } from "./live.js";
import { ask, askTab, download, flush, isUnsent, on, open, resume, session } from "./session.js";
import { tagOf } from "./tags.js";
import { answerOf, downloadsOf, findingsOf, scorecardOf } from "./verdicts.js";
import { showView } from "./views.js";

const IN_THE_WAY = 409;

async function showStarts() {
  const { games, studies, drafts } = await ask("GET", "catalogue");
  const opening = (how, ...texts) => button(texts, () => attempt(byId("opening").firstElementChild, async () => {
    await flush();
    await open(how);
    byId("opening").close();
  }));
  const group = (title, buttons) => buttons.length > 0 && [make("h3", {}, title), make("div.starts", {}, buttons)];
  const isTwin = (title) => Object.values(games).filter((one) => one === title).length > 1;
  const others = drafts.filter(({ name }) => name !== session.tab);
  fill(byId("starts"),
    group("Games", Object.entries(games).map(([start, title]) => opening({ start }, title, isTwin(title) && make("span.hint", {}, start)))),
    group("Studies", studies.map((start) => opening({ start }, start))),
    group("Your earlier work", others.map(({ name, start, about }) => opening({ draft: name }, games[start] ?? start, make("span.hint", {}, about)))));
  byId("opening").showModal();
}

async function showFolders() {
  const { folders } = await ask("GET", "catalogue");
  redraw(byId("folder"), folders, () => (folders.length ? folders.map((path) => option(path)) : option("", "None yet")));
}

async function openFolder() {
  const path = byId("folder").value;
  if (!path) throw new Error("No result folder lies under the folder in which the page was started.");
  fill(byId("earlier"), make("p.hint", {}, "Reading its games"));
  const verdict = await ask("GET", `folder?path=${encodeURIComponent(path)}`).finally(() => fill(byId("earlier")));
  fill(byId("earlier"),
    make("h2", {}, verdict.title), make("p.hint", {}, verdict.subtitle), answerOf(verdict),
    scorecardOf(verdict), findingsOf(verdict), downloadsOf(path));
}

async function save(name, mayReplace) {
  fill(byId("saved"));
  await flush();
  try {
    const { path } = await askTab("POST", "study", { name, may_replace: mayReplace });
    const quoted = /^[\w.-]+$/.test(path) ? path : `"${path}"`;
    fill(byId("saved"), make("p", {}, `Saved version ${session.version}. This gives the same numbers: `, make("code", {}, `balance run ${quoted}`)),
      session.is_changed && make("p.hint", {}, "That report judges the baseline, with your version as a variant. The report below judges your version."));
  } catch (error) {
    if (error.status !== IN_THE_WAY) throw error;
    const replace = button("Replace it", () => attempt(byId("saving"), () => save(name, true)));
    fill(byId("saved"), make("p.notice", {}, `${error.message}. Choose another name, or `, replace));
  }
}

function showDownloads() {
  const isReady = Boolean(live.shown?.is_final) && live.shown.run === session.run && !isUnsent();
  byId("report").disabled = byId("workbook").disabled = !isReady;
  byId("not-yet").hidden = isReady;
  redraw(byId("download-tag"), isReady && live.shown.run, () => isReady && tagOf(live.shown.version, live.shown.code));
}

on("figures", showDownloads);
on("state", showDownloads);
on("opened", () => {
  document.title = `${session.form.title} – balance`;
  byId("title").textContent = session.form.title;
  byId("name").value = session.name;
});

byId("choose").onclick = () => attempt(byId("notes"), showStarts);
byId("keep").onclick = () => {
  fill(byId("saved"));
  byId("keeping").showModal();
  byId("name").focus();
};
byId("name").oninput = () => fill(byId("saved"));
onSubmit(byId("saving"), () => save(byId("name").value, false));
onSubmit(byId("choosing"), openFolder);
for (const what of ["report", "workbook"]) {
  byId(what).onclick = () => attempt(byId(what).parentElement, () => download(`tabs/${session.tab}/runs/${live.shown.run}/${what}`));
}
byId("view-history").addEventListener("shown", () => attempt(byId("choosing"), showFolders));

showView("view-figures");
await attempt(byId("notes"), resume);
