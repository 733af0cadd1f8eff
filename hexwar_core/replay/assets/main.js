// The replay page: holds the moment and the viewer, and wires the controls to them.

import { Charts } from "./chart.js";
import {
  addArt,
  byId,
  field,
  game,
  hexes,
  html,
  isOn,
  REFEREE,
  sideName,
  tinted,
  turnOn,
} from "./dom.js";
import { Log } from "./log.js";
import { showKey } from "./panels.js";
import { Reel } from "./reel.js";
import { bindKeys, Stage } from "./stage.js";

const PAUSES = { action: 450, combat: 2200, phase: 1400, turn: 1800 };

const views = new Map(game.views);
const viewers = [...views.keys()];
const lastMoment = views.get(viewers[0]).frames.at(-1).n;
/** @type {Map<object, {reel: Reel, log: Log, charts: Charts}>} */
const screens = new Map();
const now = { viewer: viewers[0], moment: 0, combat: undefined, timer: null, address: null };
const stage = new Stage({ onRest: remember });
const { camera } = stage;

/** The viewer's reel, log and charts. A side from which nothing is hidden has the referee's. */
function screen() {
  const frames = views.get(now.viewer) ?? views.get(REFEREE);
  if (!screens.has(frames)) {
    const reel = new Reel(frames);
    const log = new Log(reel, (index, combat) => {
      leaveMark();
      jump(index, { combat });
    });
    const partial = game.secrets && now.viewer !== REFEREE;
    screens.set(frames, { reel, log, charts: new Charts(reel, lastMoment, partial, scrub) });
  }
  return screens.get(frames);
}

/** @param {number} index @param {{moment?: number, glide?: boolean, combat?: number}} how */
function show(index, { moment, glide = false, combat } = {}) {
  const { reel, log, charts } = screen();
  reel.seek(index);
  const { act, n } = reel.frames[index];
  now.moment = moment ?? n;
  now.combat = combat ?? reel.latestCombat;
  const own = act && n === now.moment && [REFEREE, act[0]].includes(now.viewer);
  const focus = stage.show(reel, log, { combat: now.combat, glide, ringed: own });
  charts.show(reel.tables, now.moment, stage.turn);
  const total = reel.combats.length;
  const place = reel.combats[now.combat] && `Combat ${now.combat + 1} of ${total}`;
  byId("count").textContent = place || `Combats: ${total}`;
  byId("act").replaceChildren(
    html("small", {}, `${now.moment} / ${lastMoment}`),
    own ? `${sideName(act[0])}: ${reel.named(act[1])}` : "",
  );
  field("slider").valueAsNumber = now.moment;
  if (isOn("follow")) camera.reveal(focus, glide);
  remember();
}

function address() {
  const parts = new URLSearchParams({ at: String(now.moment) });
  if (now.viewer !== viewers[0]) parts.set("view", now.viewer);
  if (now.combat !== screen().reel.latestCombat) parts.set("combat", now.combat + 1);
  parts.set("map", [camera.x.toFixed(), camera.y.toFixed(), camera.scale.toFixed(2)].join("_"));
  return `#${parts}`;
}

function remember() {
  byId("link").setAttribute("href", address());
  byId("link").textContent = "Link";
  // Browsers limit how often the address may change.
  clearTimeout(now.address);
  now.address = setTimeout(() => history.replaceState(null, "", address()), 200);
}

/** Before a jump, so that the browser's Back returns here. */
function leaveMark() {
  history.replaceState(null, "", address());
  history.pushState(null, "", address());
}

function recall() {
  const asked = new URLSearchParams(location.hash.slice(1));
  now.moment = Number.parseInt(asked.get("at"), 10) || 0;
  watch(views.has(asked.get("view")) ? asked.get("view") : viewers[0]);
  const { reel } = screen();
  const combat = Number(asked.get("combat")) - 1;
  if (reel.combats[combat]?.frame <= reel.index) show(reel.index, { moment: now.moment, combat });
  const [x, y, scale] = (asked.get("map") ?? "").split("_").map(Number);
  if (Number.isFinite(x + y + scale)) camera.look(x, y, scale);
}

/** The new view keeps the combat, if it saw that one. */
function watch(viewer) {
  const title = screen().reel.combats[now.combat]?.title;
  now.viewer = viewer;
  for (const input of byId("views").querySelectorAll("input")) {
    input.checked = input.value === viewer;
  }
  scrub(now.moment);
  const { reel } = screen();
  const combat = reel.combats.findIndex((each) => each.title === title && each.last === reel.index);
  if (combat >= 0) show(reel.index, { moment: now.moment, combat });
}

function scrub(wanted, isJump = false) {
  if (isJump) leaveMark();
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
  const stride = field("stride").value;
  turnOn("play", advance(stride === "action" ? "shown" : stride, 1));
  const rolled = reel.combats[now.combat]?.last === reel.index;
  const wait = Math.max(PAUSES[stride], rolled ? PAUSES.combat : 0) / Number(field("speed").value);
  if (isOn("play")) now.timer = setTimeout(play, wait);
}

function togglePlay() {
  if (isOn("play")) return pause();
  if (now.moment === lastMoment) show(0);
  play();
}

async function copyLink(event) {
  event.preventDefault();
  history.replaceState(null, "", address());
  try {
    await navigator.clipboard.writeText(location.href);
    byId("link").textContent = "Copied";
  } catch {
    byId("link").textContent = "In the address bar";
  }
}

const BUTTONS = {
  first: () => scrub(0, true),
  last: () => scrub(lastMoment, true),
  back: () => step(field("stride").value, -1),
  next: () => step(field("stride").value, 1),
  play: togglePlay,
  earlier: () => step("combat", -1),
  later: () => step("combat", 1),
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
  C: BUTTONS.earlier,
  Home: BUTTONS.first,
  End: BUTTONS.last,
  " ": togglePlay,
  v: () => watch(viewers[(viewers.indexOf(now.viewer) + 1) % viewers.length]),
  f: BUTTONS.follow,
};

function start() {
  addArt(game.art);
  byId("combat").prepend(byId("pager"));
  byId("key").parentElement.after(byId("keys"));
  for (const viewer of viewers) {
    const input = html("input", { type: "radio", name: "view", value: viewer });
    input.addEventListener("change", () => watch(viewer));
    const name = viewer === REFEREE ? "Referee" : sideName(viewer);
    byId("views").append(tinted(html("label", {}, input, name), viewer));
  }
  for (const [id, action] of Object.entries(BUTTONS)) byId(id).addEventListener("click", action);
  field("slider").max = String(lastMoment);
  byId("slider").addEventListener("pointerdown", leaveMark);
  byId("slider").addEventListener("input", () => scrub(field("slider").valueAsNumber));
  bindKeys(KEYS);
  addEventListener("popstate", recall);
  showKey(game.key);
  const arrows = screen().reel.frames.flatMap((frame) => frame.arrows ?? []);
  const fought = arrows.filter(([kind]) => kind === "attack");
  // The map's window has its size only once the charts are under it.
  screen().charts.show(screen().reel.tables, 0);
  camera.open((fought.length ? fought : arrows).map((arrow) => hexes.get(arrow.at(-1))));
  recall();
}

start();
