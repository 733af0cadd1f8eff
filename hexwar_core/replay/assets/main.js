// Holds the moment and the viewer, and wires the controls to them.

import { showArrows } from "./arrows.js";
import { Board, hexAt, stacksOf } from "./board.js";
import { Camera } from "./camera.js";
import { Charts } from "./chart.js";
import { showCombat } from "./combat.js";
import { byId, game, hexes, html, REFEREE, sideName, tinted } from "./dom.js";
import { Log } from "./log.js";
import { Reel } from "./reel.js";
import { showKey, showTable } from "./table.js";

const PAUSES = { action: 450, combat: 2200, phase: 1400, turn: 1800 };
const PAN = 80;
const OPEN_ENDED = 99;

const views = new Map(game.views);
const viewers = [...views.keys()];
const lastMoment = views.get(viewers[0]).frames.at(-1).n;
const screens = new Map();
const board = new Board();
const now = { viewer: viewers[0], moment: 0, hex: null, pinned: false, timer: null, address: null };
const camera = new Camera({ onPoint: point, onMove: openStack });

/** The viewer's reel, log and charts. A side from which nothing is hidden has the referee's. */
function screen() {
  const frames = views.get(now.viewer) ?? views.get(REFEREE);
  if (!screens.has(frames)) {
    const reel = new Reel(frames);
    const log = new Log(reel, (index, combat) => jump(index, { combat }));
    const partial = game.secrets && now.viewer !== REFEREE;
    screens.set(frames, { reel, log, charts: new Charts(reel, lastMoment, partial, scrub) });
  }
  return screens.get(frames);
}

const isOn = (id) => byId(id).getAttribute("aria-pressed") === "true";
const turnOn = (id, on) => byId(id).setAttribute("aria-pressed", on);

function show(index, { moment, glide = false, combat } = {}) {
  const { reel, log, charts } = screen();
  reel.seek(index);
  const { tables } = reel;
  const { act, n } = reel.frames[index];
  now.moment = moment ?? n;
  const own = act && n === now.moment && [REFEREE, act[0]].includes(now.viewer);
  const stacks = stacksOf(tables);
  board.show(tables, stacks, glide);
  now.combat = combat ?? reel.latestCombat;
  const focus = showArrows(reel, now.combat, own);
  showCombat(reel, now.combat);
  showTable(tables, stacks);
  charts.show(tables, now.moment);
  const limit = game.turns[1] < OPEN_ENDED ? ` of ${game.turns[1]}` : "";
  byId("turn").textContent = `Turn ${tables.clock.get("turn")}${limit}`;
  byId("phase").textContent = tables.clock.get("phase");
  byId("act").replaceChildren(
    html("small", {}, `${now.moment} / ${lastMoment}`),
    own ? `${sideName(act[0])}: ${act[1]}` : "",
  );
  byId("slider").value = now.moment;
  log.show(index, now.combat);
  if (isOn("follow")) camera.reveal(focus, glide);
  openStack();
  remember();
}

function remember() {
  const view = now.viewer === viewers[0] ? {} : { view: now.viewer };
  const address = `#${new URLSearchParams({ at: now.moment, ...view })}`;
  byId("link").href = address;
  byId("link").textContent = "Link";
  // Browsers limit how often the address may change.
  clearTimeout(now.address);
  now.address = setTimeout(() => history.replaceState(null, "", address), 200);
}

function recall() {
  const asked = new URLSearchParams(location.hash.slice(1));
  now.moment = Number.parseInt(asked.get("at"), 10) || 0;
  watch(views.has(asked.get("view")) ? asked.get("view") : viewers[0]);
}

function watch(viewer) {
  now.viewer = viewer;
  for (const input of byId("views").elements) input.checked = input.value === viewer;
  scrub(now.moment);
}

function scrub(wanted) {
  const moment = Math.min(Math.max(wanted, 0), lastMoment);
  jump(screen().reel.indexAt(moment), { moment });
}

function jump(index, how) {
  pause();
  show(index, how);
}

/** Go to the next stop of a kind, and say whether there was one. */
function advance(kind, direction) {
  const { reel } = screen();
  const combat = kind === "combat" ? reel.combatBeside(now.combat, direction) : undefined;
  const index = combat === undefined ? reel.step(kind, direction) : reel.combats[combat]?.last;
  if (index === undefined) return false;
  const moved = index !== reel.index || combat !== undefined;
  show(index, { glide: true, combat });
  return moved;
}

function step(kind, direction) {
  pause();
  advance(kind, direction);
}

function pause() {
  clearTimeout(now.timer);
  turnOn("play", false);
}

function play() {
  const { reel } = screen();
  const stride = byId("stride").value;
  turnOn("play", advance(stride === "action" ? "shown" : stride, 1));
  const rolled = reel.combats[now.combat]?.last === reel.index;
  const wait = Math.max(PAUSES[stride], rolled ? PAUSES.combat : 0) / byId("speed").value;
  if (isOn("play")) now.timer = setTimeout(play, wait);
}

function togglePlay() {
  if (isOn("play")) return pause();
  if (now.moment === lastMoment) show(0);
  play();
}

/** Pointing at a stack opens it. A click keeps it open, and opens an empty hex too. */
function point(where, clicked) {
  const hex = hexAt(where);
  if (clicked) now.pinned = Boolean(hex) && !(now.pinned && hex === now.hex);
  else if (now.pinned) return;
  const wanted = (clicked ? now.pinned : board.stacks.has(hex?.label)) ? hex : null;
  byId("stack").classList.toggle("pinned", now.pinned);
  if (wanted === now.hex) return;
  now.hex = wanted;
  openStack();
}

function openStack() {
  board.open(now.hex, camera);
}

async function copyLink(event) {
  event.preventDefault();
  history.replaceState(null, "", byId("link").href);
  try {
    await navigator.clipboard.writeText(location.href);
    byId("link").textContent = "Copied";
  } catch {
    byId("link").textContent = "In the address bar";
  }
}

const BUTTONS = {
  first: () => scrub(0),
  last: () => scrub(lastMoment),
  back: () => step(byId("stride").value, -1),
  next: () => step(byId("stride").value, 1),
  play: togglePlay,
  earlier: () => step("combat", -1),
  later: () => step("combat", 1),
  closer: () => camera.zoom(1.4),
  further: () => camera.zoom(1 / 1.4),
  whole: () => camera.whole(),
  follow: () => turnOn("follow", !isOn("follow")),
  link: copyLink,
};

const KEYS = {
  ArrowRight: () => step("action", 1),
  ArrowLeft: () => step("action", -1),
  ArrowDown: () => step("phase", 1),
  ArrowUp: () => step("phase", -1),
  PageDown: () => step("turn", 1),
  PageUp: () => step("turn", -1),
  c: BUTTONS.later,
  Home: BUTTONS.first,
  End: BUTTONS.last,
  " ": togglePlay,
  v: () => watch(viewers[(viewers.indexOf(now.viewer) + 1) % viewers.length]),
  f: BUTTONS.follow,
  "+": BUTTONS.closer,
  "=": BUTTONS.closer,
  "-": BUTTONS.further,
  0: BUTTONS.whole,
  Escape: () => point(null, true),
};

const SHIFTED_KEYS = {
  C: BUTTONS.earlier,
  ArrowRight: () => camera.pan(PAN, 0),
  ArrowLeft: () => camera.pan(-PAN, 0),
  ArrowDown: () => camera.pan(0, PAN),
  ArrowUp: () => camera.pan(0, -PAN),
};

function press(event) {
  const action = (event.shiftKey && SHIFTED_KEYS[event.key]) || KEYS[event.key];
  const control = event.key === " " ? "select, summary, button" : "select";
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.closest(control)) return;
  event.preventDefault();
  action();
}

function start() {
  for (const viewer of viewers) {
    const input = html("input", { type: "radio", name: "view", value: viewer });
    input.addEventListener("change", () => watch(viewer));
    const name = viewer === REFEREE ? "Referee" : sideName(viewer);
    byId("views").append(tinted(html("label", {}, input, name), viewer));
  }
  for (const [id, action] of Object.entries(BUTTONS)) byId(id).addEventListener("click", action);
  byId("slider").max = lastMoment;
  byId("slider").addEventListener("input", (event) => scrub(event.target.valueAsNumber));
  addEventListener("keydown", press);
  addEventListener("hashchange", recall);
  // A control that was worked by pointer gives the keys back to the page.
  addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
  addEventListener(
    "change",
    (event) => event.target.matches("select:hover") && event.target.blur(),
  );
  showKey();
  const arrows = screen().reel.frames.flatMap((frame) => frame.arrows ?? []);
  const fought = arrows.filter(([kind]) => kind === "attack");
  // The map's window has its size only once the charts are under it.
  recall();
  camera.open((fought.length ? fought : arrows).map((arrow) => hexes.get(arrow.at(-1))));
  scrub(now.moment);
}

start();
