// Asks the server how far the present run is, and shows that in the status bar.

import { byId, capital, counted, latestOnly, make, problemOf, redraw, showProgress, withCommas } from "./dom.js";
import { aboutFailure, announce, askTab, flush, isUnsent, on, session } from "./session.js";
import { isPresent, namesOf, tagOf } from "./tags.js";

const [BUSY_PAUSE, IDLE_PAUSE] = [40, 2000]; // milliseconds between two questions to the server

/** The figures on the screen, with their run and version, and what the tasks have found. */
export const live = { shown: null, tasks: [], status: null };
let tasksRevision, timer;

export const isStale = () => !live.shown || !isPresent(live.shown.version, live.shown.code) || live.shown.run !== session.run || failureOfRun() !== "";
export const failureOfRun = () => (live.status?.run === session.run && !isUnsent() ? live.status.error : "");
export const presentColumn = () => live.shown.key.columns.findIndex(({ name }) => name === live.shown.variant);

/** Returns the name and the number of the version behind one of the run's variants. */
export function aboutVariant(variant) {
  const isOwn = variant === live.shown.variant;
  const version = isOwn ? live.shown.version : live.shown.versions[variant];
  const names = namesOf(version).filter((name) => name !== `Version ${version}`);
  if (isOwn && version === session.version && version !== session.baseline) names.unshift("Your version");
  return { version, name: names.join(" · ") };
}

function showStatus() {
  const { shown, status } = live;
  const problem = session.failure || session.refusal ||
    (session.problem ? `Version ${session.version} cannot be played. ${session.problem.text}` : capital(failureOfRun()));
  const [summary, ...details] = problem.split("\n");
  byId("problem").hidden = !problem;
  if (byId("problem").textContent !== summary) byId("problem").textContent = summary;
  redraw(byId("traceback"), details.length && problem, () => details.length > 0 && problemOf(problem));
  document.body.classList.toggle("is-stale", isStale());
  byId("results").ariaBusy = String(isStale() && !problem);
  const figures = shown?.key.rows.slice(0, 2).map(({ title, entries }) => `${title} ${entries[presentColumn()].level}`) ?? [];
  redraw(byId("headline"), [figures, shown?.version, shown?.code], () =>
    shown && [tagOf(shown.version, shown.code), " ", make("span", {}, figures.map((text, at) => make("span", {}, at ? ` · ${text}` : text)))]);
  if (status?.is_running && !session.failure) return showProgress(byId("doing"), byId("done"), status);
  byId("done").hidden = true;
  byId("doing").textContent = shown ? `Played ${withCommas(shown.games)} games with ${counted(shown.players, "player")}: ${shown.bots.join(", ")}.` : "";
}

export const poll = latestOnly(async () => {
  clearTimeout(timer);
  let isBusy = false;
  try {
    if (session.failure) await flush();
    const tab = session.tab;
    const news = await askTab("GET", `live?seen=${live.shown?.revision}&tasks=${tasksRevision}`);
    if (tab !== session.tab) return;
    session.failure = "";
    live.status = news.status && { ...news.status, run: news.run };
    announce("status");
    // Figures of a version that the user has left by now are never put on the screen.
    if (news.shown && news.run === session.run && !isUnsent()) {
      live.shown = { ...news.shown, run: news.run, revision: news.revision };
      announce("figures");
    }
    if (news.tasks) {
      [live.tasks, tasksRevision] = [news.tasks, news.tasks_revision];
      announce("tasks");
    }
    isBusy = news.status?.is_running || live.tasks.some((task) => task.status);
  } catch (error) {
    session.failure = aboutFailure(error);
  }
  showStatus();
  timer = setTimeout(poll, !isBusy ? IDLE_PAUSE : isStale() && !session.problem ? BUSY_PAUSE : 4 * BUSY_PAUSE);
});

on("opened", () => {
  Object.assign(live, { shown: null, tasks: [], status: null });
  tasksRevision = null;
  announce("figures");
  announce("tasks");
  poll();
});

on("state", () => {
  showStatus();
  if (!isUnsent()) poll();
});
