// This tab's state, its edits, and the talk with the server.

import { clearRefusals, counted, latestOnly, make, same } from "./dom.js";

const token = new URLSearchParams(location.search).get("token");
const [REFUSED, FORBIDDEN, GONE] = [400, 403, 410];
const GESTURE_PAUSE = 800; // milliseconds, after which the same control starts a new step of undo

/** The tab as the server last described it, with the edits that are still on their way. */
export const session = { tab: null, failure: "", refusal: "" };
const events = new EventTarget();
export const on = (name, listener) => events.addEventListener(name, listener);
export const announce = (name) => events.dispatchEvent(new Event(name));

let described = null;
let outbox = []; // the browser stores these edits too, until the server has them
let gesture = {};
export const isUnsent = () => outbox.length > 0;

async function send(method, path, body) {
  const response = await fetch(`/api/${path}`, {
    method,
    headers: { "X-Token": token },
    body: body instanceof FormData ? body : JSON.stringify(body),
  }).catch(() => {
    throw new Error("balance serve does not answer. Start it again, and open the address that it prints.");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: response.statusText }));
  throw Object.assign(new Error(error), { status: response.status });
}

export const ask = async (method, path, body) => (await send(method, path, body)).json();

export async function askTab(method, path, body) {
  const tab = session.tab;
  try {
    return await ask(method, `tabs/${tab}/${path}`, body);
  } catch (error) {
    if (error.status !== GONE || tab !== session.tab) throw error;
    take(await ask("POST", "tabs", { resumed: tab, start: session.start }));
    announce("opened");
    return ask(method, `tabs/${session.tab}/${path}`, body);
  }
}

/** Saves what the server sends as a file, and returns any note on it. */
export async function download(path) {
  const response = await send("GET", path);
  const header = (name) => decodeURIComponent(response.headers.get(name) ?? "");
  const href = URL.createObjectURL(await response.blob());
  make("a", { href, download: header("X-Name") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return header("X-Note");
}

function take(news) {
  const isNewForm = !same(news.form, described?.form) || news.tab !== described?.tab;
  described = news;
  showEdits();
  if (isNewForm) announce("form");
  announce("state");
}

/** Puts the unsent edits on top of the server's state, so that the controls follow at once. */
function showEdits() {
  Object.assign(session, described, { values: structuredClone(described.values) });
  for (const { kind, name, value, table } of outbox) {
    if (kind === "rule") session.values.rules[name] = value;
    if (kind === "seating") session.values.seating[name] = value;
    if (kind !== "table") continue;
    const unmarked = (view) => (same(view.table.lines, table.lines) ? {} : { faults: [], doubts: [], skipped: {}, components: {} });
    session.tables = session.tables.map((view) => (view.name === name ? { ...view, ...unmarked(view), table } : view));
  }
}

function keepOutbox(edits) {
  outbox = edits;
  localStorage.removeItem(`edits ${session.tab}`);
  try {
    if (isUnsent()) localStorage.setItem(`edits ${session.tab}`, JSON.stringify(outbox));
  } catch {
    // They are too large to store, so the browser asks before it leaves the page.
  }
}

const areKept = () => !isUnsent() || localStorage.getItem(`edits ${session.tab}`) !== null;
addEventListener("beforeunload", (event) => {
  document.activeElement.blur(); // which ends any typing
  if (!areKept()) event.preventDefault();
});

/** Returns what to tell the user when the server cannot be reached. */
export function aboutFailure(error) {
  const fate = areKept() ? `This browser keeps ${counted(outbox.length, "edit")} for it.` : "The last edits are too large to keep.";
  return isUnsent() && [undefined, FORBIDDEN].includes(error.status) ? `${error.message} ${fate}` : error.message;
}

/** Resolves once the server has every edit. */
export const flush = latestOnly(async () => {
  while (isUnsent()) {
    const [tab, [first]] = [session.tab, outbox];
    const news = await askTab("POST", "edits", first).catch((error) => {
      if (error.status !== REFUSED) throw error;
      session.refusal = `That edit was not made: ${error.message}`;
      return described;
    });
    if (tab !== session.tab) return;
    keepOutbox(outbox.filter((one) => one !== first));
    take(news);
  }
});

/** Sends an edit. Those that follow each other quickly on one `control` are undone together. */
export function edit(fields, control = "") {
  const goesOn = control && control === gesture.control && performance.now() - gesture.time < GESTURE_PAUSE;
  gesture = { control, time: performance.now(), id: goesOn ? gesture.id : crypto.randomUUID() };
  const others = outbox.filter((one) => one.gesture !== gesture.id);
  keepOutbox([...others, { ...fields, id: crypto.randomUUID(), gesture: gesture.id }]);
  session.refusal = "";
  clearRefusals();
  showEdits();
  announce("state");
  flush().catch((error) => {
    session.failure = aboutFailure(error);
    announce("state");
  });
}

/** Makes a version with these files, and returns the names of the tables that they became. */
export async function dropFiles(files, table, isNamed) {
  const limit = await ask("GET", "upload-limit");
  const form = new FormData();
  for (const file of files) {
    if (file.size > limit.bytes) throw new Error(`The file ${file.name} ${limit.error}.`);
    form.append("files", file);
  }
  form.append("table", table);
  if (isNamed) form.append("is_named", "yes");
  await flush();
  take(await askTab("POST", "files", form));
  return described.dropped;
}

// An author comes back from their editor, so the game's files are read again. A failure shows in the status bar.
addEventListener("focus", async () => {
  const before = described;
  const news = before && !isUnsent() && (await askTab("POST", "refresh").catch(() => null));
  if (news && described === before) take(news);
});

let release = () => {};

/** Resolves to a function that gives the draft up, or to null if another browser tab has it. */
const claim = (name) =>
  new Promise((resolve) =>
    navigator.locks.request(name, { ifAvailable: true }, (lock) => (lock ? new Promise(resolve) : resolve(null))));

/** Opens a stored draft, or else a new one on `start`. A draft that another tab has is copied. */
export async function open({ draft, start }) {
  if (draft && draft === session.tab) return;
  const claimed = draft && (await claim(draft));
  const news = await ask("POST", "tabs", { start, [claimed ? "resumed" : "copied"]: draft }).catch((error) => {
    claimed?.();
    throw error;
  });
  const before = session.tab;
  release();
  release = (draft === news.tab && claimed) || (await claim(news.tab)) || (() => {});
  sessionStorage.setItem("tab", (session.tab = news.tab));
  keepOutbox(JSON.parse(localStorage.getItem(`edits ${draft}`)) ?? []);
  take(news);
  announce("opened");
  await flush();
  if (before) await ask("DELETE", `tabs/${before}`);
}

/** Takes up this tab's draft. If it has none that this server can open, it takes the latest. */
export async function resume() {
  const [draft, latest] = [sessionStorage.getItem("tab"), async () => open({ draft: (await ask("GET", "latest")).draft })];
  await (draft ? open({ draft }).catch((error) => (error.status === REFUSED && !session.tab ? latest() : Promise.reject(error))) : latest());
}
