// The moves and attacks of the phase so far. Those of the moment itself stand out.

import { byId, hexes, outlines, svg, tinted } from "./dom.js";

const BURST = "M0-11L3-4L10-6L5.5 0L11 5L3.5 4.5L2 12L-2 5L-9 8L-5.5 1L-11-4L-3.5-4Z";
const FAINTEST = 150;

function towards(from, to, distance) {
  const share = distance / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

const pair = ({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`;

function head(from, tip, shape) {
  const angle = (Math.atan2(tip.y - from.y, tip.x - from.x) * 180) / Math.PI;
  const transform = `translate(${pair(tip)}) rotate(${angle})`;
  return svg("path", { class: "head", d: shape, transform });
}

function shaft(d) {
  return [svg("path", { class: "casing", d }), svg("path", { class: "shaft", d })];
}

/** Rounded through the hexsides, and short of the counter at its end. */
export function march(points) {
  const [before, last] = points.slice(-2);
  let d = `M${pair(points[0])}`;
  for (let n = 1; n < points.length - 1; n++) {
    const [from, at, to] = points.slice(n - 1, n + 2);
    d += `L${pair(towards(at, from, 20))}Q${pair(at)} ${pair(towards(at, to, 20))}`;
  }
  d += `L${pair(towards(last, before, 30))}`;
  return [...shaft(d), head(before, towards(last, before, 20), "M1 0L-12 -9V9Z")];
}

/** It stops at the defender's edge, so that it covers no value. */
function blow([from, to]) {
  if (!to) return [svg("path", { class: "head", d: BURST, transform: `translate(${pair(from)})` })];
  const d = `M${pair(towards(from, to, 17))}L${pair(towards(to, from, 28))}`;
  return [...shaft(d), head(from, towards(to, from, 18), "M0 0L-13 -9L-11 0L-13 9Z")];
}

/** The hex that an action names, or that holds the unit that it names. */
function chosen(reel) {
  return reel.hexOf(reel.frames[reel.index].act?.[1].split(" ").slice(1).join(" "));
}

/** Draws the arrows, and returns the points that the moment is about. */
export function showArrows(reel, combat, ownAct) {
  const layers = { moves: [], attacks: [] };
  const fighting = reel.combats[combat]?.last >= reel.index;
  const start = Math.min(reel.trailStart, reel.combats[combat]?.frame ?? reel.index);
  const arrows = reel.frames
    .slice(start, reel.index + 1)
    .flatMap((frame, n) => (frame.arrows ?? []).map((arrow) => [start + n, ...arrow]));
  const focus = [];
  const earlier = [];
  // A move belongs to a side, and an attack to a combat.
  for (const [index, kind, owner, ...labels] of arrows.slice(-FAINTEST)) {
    const points = labels.map((label) => hexes.get(label));
    const attack = kind === "attack";
    const now = attack ? fighting && owner === combat : index === reel.index;
    const parts = attack ? blow(points) : march(points);
    const node = svg("g", { class: `arrow ${kind}${now ? " now" : ""}` }, ...parts);
    layers[attack && now ? "attacks" : "moves"][now ? "push" : "unshift"](tinted(node, owner));
    if (attack && now) layers.moves.push(outlines("target", points.slice(-1)));
    (now && (attack || !fighting) ? focus : earlier).push(...points);
  }
  const ringed = ownAct && !fighting && chosen(reel);
  if (ringed) {
    layers.moves.push(outlines("ring", [ringed]));
    focus.push(ringed);
  }
  for (const [id, nodes] of Object.entries(layers)) byId(id).replaceChildren(...nodes);
  return focus.length ? focus : earlier;
}
