// The table: takes in what the server says, plays the enemy's moves back, and then asks.

import {
  addArt,
  byId,
  field,
  game,
  hexes,
  html,
  isOn,
  sideName,
  tinted,
  turnOn,
} from "../../replay/assets/dom.js";
import { Log } from "../../replay/assets/log.js";
import { showKey } from "../../replay/assets/panels.js";
import { Reel } from "../../replay/assets/reel.js";
import { bindKeys, Stage } from "../../replay/assets/stage.js";
import { button, say } from "./bar.js";
import { Decision } from "./decision.js";
import { Link, memory } from "./link.js";

const PAUSES = { quiet: 90, move: 520, roll: 2200 };
const TITLE = document.title;

/** @type {{status: Status, decision: Decision, timer: number, isReviewing: boolean}} */
const now = { status: null, decision: null, timer: null, isReviewing: false };
const reel = new Reel({ frames: [], combats: [] });
const log = new Log(reel, review);
const stage = new Stage({
  onPoint: (hex, clicked) => now.decision?.point(hex, clicked),
  onGrab: (hex, unit) => now.decision?.grab(hex, unit, () => now.decision),
  onRest: () => reel.index >= 0 && memory.set("camera", [camera.x, camera.y, camera.scale]),
});
const { camera } = stage;
const link = new Link(receive);
const lastFrame = () => reel.frames.length - 1;

/** @param {Message} message */
function receive({ status, reel: news, looks = [], art = [], key, reply }) {
  const isFirst = !reel.frames.length;
  const isSame = !news && JSON.stringify(status) === JSON.stringify(now.status);
  const wasBehind = reel.index < lastFrame();
  now.status = status;
  game.looks.push(...looks);
  addArt(art);
  if (key) showKey(key);
  if (isSame) return;
  if (news) {
    reel.amend(...news);
    log.amend(news[0]);
  }
  listKinds();
  // The player's own order needs no playing back, unless it set off several combats.
  const fought = reel.combats.filter(({ frame }) => frame > reel.index);
  const isPlain = reply && !wasBehind && fought.length < 2;
  if (isFirst && news) begin();
  else if (!news && !wasBehind) settle();
  else if (!Number(field("speed").value) || reel.index < 0 || isPlain) catchUp();
  else if (!now.timer && !now.isReviewing) playOn();
}

function begin() {
  const places = (stacks) => [...stacks.keys()].map((label) => hexes.get(label)).filter(Boolean);
  show(lastFrame(), {});
  if (memory.get("camera"))
    camera.look(.../** @type {[number, number, number]} */ (memory.get("camera")));
  else camera.open(places(stage.board.stacks));
  if (!places(stage.board.stacks).length)
    camera.look(camera.x, camera.y, Math.max(camera.scale, 1.1));
  settle();
  const own = reel.frames.findLastIndex(({ act }) => act);
  const watch = () => {
    review(Math.max(own, 0));
    playOn();
  };
  if (reel.frames.slice(own + 1).some(({ arrows }) => arrows)) {
    byId("choices").prepend(button("Watch what happened since your last order", watch));
  }
}

function show(index, { combat = undefined, glide = false }) {
  reel.seek(index);
  const isLive = index === lastFrame() && combat === undefined;
  return stage.show(reel, log, { combat: combat ?? reel.latestCombat, glide, isLive });
}

function withdraw() {
  clearTimeout(now.timer);
  now.decision?.close();
  Object.assign(now, { decision: null, timer: null, isReviewing: false });
  field("undo").disabled = field("hint").disabled = true;
  for (const node of byId("bot-menu").querySelectorAll("button")) node.disabled = true;
}

function catchUp() {
  if (reel.frames.length) show(lastFrame(), { glide: true });
  settle();
}

/** Show the next thing that happened: a move, or one combat. */
function playOn(shown = undefined) {
  const isWatching = now.timer;
  withdraw();
  const hasMore = reel.combats[shown + 1]?.last === reel.index;
  if (reel.index >= lastFrame() && !hasMore) return catchUp();
  const index = hasMore ? reel.index : reel.step("shown", 1);
  const ended = hasMore ? shown + 1 : reel.combats.findIndex(({ last }) => last === index);
  const combat = ended < 0 ? undefined : ended;
  const focus = show(index, { glide: true, combat });
  if (isOn("follow")) camera.reveal(focus, true);
  if (!isWatching)
    say(["Watch what happened."], [takeOver(), button("Skip", catchUp, { id: "skip" })]);
  const kind = ended >= 0 ? "roll" : reel.frames[index].arrows ? "move" : "quiet";
  now.timer = setTimeout(() => playOn(combat), PAUSES[kind] * Number(field("speed").value));
}

function review(index, combat) {
  withdraw();
  now.isReviewing = true;
  camera.reveal(show(index, { combat }), true);
  const back = button("Back to the game", catchUp, { class: "go" });
  say(["This is an earlier moment."], [button("Play on from here", () => playOn()), back]);
}

/** From the start of the latest run of phases that were not this player's. */
function watchAgain() {
  const own = sideName(now.status.sides.length > 1 ? now.status.to_act : now.status.sides[0]);
  const isOwn = (index) => reel.frames[index].set.clock.phase?.startsWith(own);
  const starts = reel.stops.phase;
  const theirs = starts.findLastIndex((index) => !isOwn(index));
  const before = starts.findLastIndex((index, n) => n < theirs && isOwn(index));
  if (theirs < 0) return;
  review(starts[before + 1]);
  playOn();
}

const takeOver = () =>
  now.status.handed && button("Take over from the bot", () => link.order({ type: "hand over" }));

/** The game is on show as it stands, so say what it waits for. */
function settle() {
  const { question, to_act, seats, sides, undo } = now.status;
  withdraw();
  tinted(byId("orders"), to_act);
  document.title = question ? `▶ Your turn: ${TITLE}` : TITLE;
  if (!sides.length) cover(seats.includes(to_act) ? to_act : seats[0]);
  else if (question) pose(undo);
  else if (!to_act) say(["The game is over. Click any line of the log to look back."]);
  else if (seats.includes(to_act) && !sides.includes(to_act)) {
    const pass = button(`Hand over to ${sideName(to_act)}`, leaveSeat, { id: "pass", class: "go" });
    say([`${sideName(to_act)} is next, and must not see your secrets.`], [pass]);
  } else if (sides.includes(to_act)) say(["The bot is playing for you."], [takeOver()]);
  else say([`Waiting for ${sideName(to_act)}.`], [takeOver()]);
}

function pose(canUndo) {
  const { question } = now.status;
  now.decision = new Decision(now.status, stage, link);
  field("undo").disabled = !canUndo;
  field("hint").disabled = !question.offers;
  for (const node of byId("bot-menu").querySelectorAll("button")) node.disabled = !question.offers;
  if (isOn("follow")) camera.reveal(now.decision.options.outOfSight(camera), true);
  if (document.hidden && field("notify").checked) new Notification(TITLE, { body: question.text });
}

/** Loading the page again takes everything of the last player's out of it. */
function leaveSeat() {
  memory.set("side", null);
  location.reload();
}

function cover(side) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("cover"));
  const sit = () => {
    dialog.close();
    link.sit(side);
  };
  const words = `Give the screen to ${sideName(side)}.`;
  dialog.replaceChildren(
    html("p", {}, words),
    button(`I am ${sideName(side)}`, sit, { class: "go" }),
  );
  dialog.oncancel = (event) => event.preventDefault();
  dialog.showModal();
}

function listKinds() {
  const { left, question } = now.status;
  const listed = [...byId("kinds").querySelectorAll("input")].map(({ value }) => value);
  for (const value of new Set([
    ...game.kinds,
    ...left,
    ...(question?.offers ? [question.kind] : []),
  ])) {
    const box = html("input", { type: "checkbox", name: "kind", value });
    if (!listed.includes(value)) byId("kinds").append(html("label", {}, box, value));
  }
  for (const box of byId("kinds").querySelectorAll("input")) {
    box.checked = left.includes(box.value);
    box.parentElement.classList.toggle("current", box.value === question?.kind);
  }
}

function wire() {
  const undo = () => now.status?.undo && now.decision?.send({ type: "undo" });
  const hint = () => now.decision?.hint();
  const follow = () => turnOn("follow", !isOn("follow"));
  for (const [id, action] of Object.entries({ undo, hint, follow, again: watchAgain })) {
    byId(id).addEventListener("click", (event) => event.detail > 1 || action());
  }
  bindKeys({ u: undo, Escape: undo, h: hint, f: follow, " ": () => now.decision || catchUp() });
  for (const node of byId("bot-menu").querySelectorAll("button")) {
    node.addEventListener("click", () => {
      byId("bot-menu").hidePopover();
      now.decision?.send({ type: "hand over", span: node.dataset.span });
    });
  }
  byId("again").addEventListener("click", () => byId("more-menu").hidePopover());
  byId("kinds").addEventListener("change", () => {
    const kinds = new FormData(/** @type {HTMLFormElement} */ (byId("kinds"))).getAll("kind");
    link.order({ type: "leave", kinds });
  });
  byId("note").addEventListener("submit", async (event) => {
    event.preventDefault();
    await link.order({ type: "note", text: field("note-text").value });
    field("note-text").value = "";
    byId("more-menu").hidePopover();
  });
  byId("notify").addEventListener("change", async () => {
    field("notify").checked &&= (await window.Notification?.requestPermission()) === "granted";
  });
  field("speed").value = memory.get("speed") ?? "1";
  byId("speed").addEventListener("change", () => memory.set("speed", field("speed").value));
  byId("map").append(byId("tip"));
  document.querySelector("header").append(byId("banner"));
  byId("story").prepend(byId("forecast"));
  camera.whole();
}

wire();
