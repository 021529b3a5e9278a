// Taking a seat: one game against the bots, with its board, a hint and undo.

import { attempt, button, byId, fill, latestOnly, make, onSubmit, option, paragraphs, redraw } from "./dom.js";
import { askTab, flush, on, session } from "./session.js";
import { tagOf } from "./tags.js";

const DEALS = 1_000_000; // a deal that nobody names is drawn among so many
const MOST_LISTED = 24; // with more moves than these, they can be found by their words
let game = null; // as the server last described it
let path = []; // the steps of the menu that have been opened
let isWaiting = false;

const wordsOf = (text) => text.toLowerCase().normalize("NFKD").replaceAll(/\p{M}/gu, "").match(/[\p{L}\p{N}]+/gu) ?? [];
const dealOf = (one) => JSON.stringify([one?.version, one?.deal, one?.seat]);
const holds = (entry, move) => entry.move === move || Boolean(entry.menu?.some((one) => holds(one, move)));

/** Each typed word has to start one of the move's. */
function listed() {
  const wanted = wordsOf(byId("find-move").value);
  if (wanted.length === 0) return path.at(-1)?.menu ?? game.menu;
  return game.moves.filter(({ text }) => wanted.every((part) => wordsOf(text).some((word) => word.startsWith(part))));
}

function showMoves(isFocusing) {
  const follow = (steps) => () => {
    path = steps;
    showMoves(true);
  };
  const choice = (entry) => button([entry.text, entry.remark && make("span.hint", {}, ` ${entry.remark}`)], entry.menu ? follow([...path, entry]) : () => act("move", entry.move),
    "hint" in game && holds(entry, game.hint) ? ".hinted" : "");
  const entries = listed();
  fill(byId("moves"), entries.map(choice),
    entries.length === 0 && !game.ending && make("p.hint", {}, "No move has these words."),
    path.length > 0 && button("Back", follow(path.slice(0, -1)), ".small"));
  const first = byId("moves").querySelector(".hinted") ?? byId("moves").querySelector("button") ?? byId("asked");
  if (isFocusing) first.focus({ preventScroll: true });
}

const showBoard = latestOnly(async () => {
  const [figure, wanted] = [byId("seat-board"), game];
  const { picture } = await askTab("GET", "seat/board");
  if (!game || dealOf(wanted) !== dealOf(game)) return;
  figure.hidden = !picture;
  figure.ariaBusy = String(wanted.after !== game.after);
  if (picture) figure.querySelector("img").src = picture;
});

function show(news, isFocusing) {
  const isElsewhere = dealOf(news) !== dealOf(game) || news.after !== game?.after;
  if (dealOf(news) !== dealOf(game)) byId("seat-board").hidden = true;
  [game, path] = [news.version ? news : null, []];
  byId("seated").hidden = !game;
  byId("sitting-down").querySelector("button").classList.toggle("main", !game || Boolean(game.ending));
  if (!game) return;
  const { version, code, deal, round, after, names, ending } = game;
  fill(byId("seat-tag"), tagOf(version, code));
  byId("turn").textContent = ending ? "The game is over" : `${round ? `Round ${round}` : "Set-up"}, move ${after + 1}`;
  byId("company").textContent = `Deal ${deal}. ${names.map((name, at) => `Seat ${at + 1}: ${name}`).join(". ")}. ${game.notices.join(" ")}`;
  fill(byId("news"), make("div", {}, paragraphs(game.news))).scrollTop = 0;
  fill(byId("seen"), paragraphs(game.lines));
  fill(byId("said"), paragraphs([...(ending ?? []), ...(game.said ?? [])]));
  byId("asked").textContent = ending ? "The result" : "Your move";
  Object.assign(byId("find-move"), { value: "", hidden: game.moves.length <= MOST_LISTED });
  byId("ask-hint").hidden = !game.has_adviser || Boolean(ending);
  byId("review").hidden = !(game.has_adviser && ending && game.has_chosen);
  byId("take-back").disabled = !game.has_chosen;
  showMoves(isFocusing);
  if (!isElsewhere) return;
  byId("seat-board").ariaBusy = "true"; // until the new picture is drawn
  showBoard().catch(() => (byId("seat-board").hidden = true));
}

/** One request is made at a time. If it takes long, `doing` says why. */
async function request(place, doing, asking, isFocusing = true) {
  if (isWaiting) return;
  const tab = session.tab;
  isWaiting = true;
  Object.assign(byId("seat-doing"), { textContent: doing, hidden: false });
  byId("view-seat").ariaBusy = "true";
  await attempt(place, async () => {
    const news = await asking();
    if (tab === session.tab) show(news, isFocusing);
  });
  [isWaiting, byId("seat-doing").hidden, byId("view-seat").ariaBusy] = [false, true, "false"];
}

const DEALING = "Dealing. The first time, the bots are compiled, which can take a minute.";
const act = (kind, move) => request(byId("seat-tools"), kind === "review" ? "Playing out other moves." : "The bots are thinking.",
  () => askTab("POST", "seat/actions", { kind, move, after: game.after }));

function resume() {
  if (session.tab && !game && !byId("view-seat").hidden) request(byId("sitting-down"), DEALING, () => askTab("GET", "seat"), false);
}

const mayStart = () => !game?.has_chosen || game.ending || confirm("Give up the game that you are playing? It cannot be brought back.");

onSubmit(byId("sitting-down"), () => mayStart() && request(byId("sitting-down"), DEALING, async () => {
  await flush();
  const deal = byId("deal").value === "" ? Math.floor(DEALS * Math.random()) : byId("deal").valueAsNumber;
  return askTab("POST", "seat", { version: session.version, seat: Number(byId("own-seat").value), deal });
}));

byId("ask-hint").onclick = () => act("hint");
byId("take-back").onclick = () => act("undo");
byId("review").onclick = () => act("review");
byId("find-move").oninput = () => showMoves(false);
byId("moves").onkeydown = (event) => {
  const next = { ArrowDown: event.target.nextElementSibling, ArrowUp: event.target.previousElementSibling }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  next?.focus();
};

for (const zoom of document.querySelectorAll(".zoom")) {
  zoom.onclick = () => (zoom.ariaPressed = String(zoom.ariaPressed !== "true"));
}

byId("view-seat").addEventListener("shown", resume);
on("opened", () => {
  show({});
  resume();
});
on("state", () => {
  const { players, bots } = session.values.seating;
  const why = session.form.why_no_choices;
  byId("sitting-down").hidden = Boolean(why);
  Object.assign(byId("no-seat"), { hidden: !why, textContent: `Nobody can take a seat in this game: ${why}.` });
  redraw(byId("own-seat"), players, () => Array.from({ length: players }, (_, at) => option(at + 1)));
  byId("rivals").textContent = `A new game of version ${session.version}${players > 1 ? `, among its bots: ${bots.join(", ")}` : ""}.`;
});
