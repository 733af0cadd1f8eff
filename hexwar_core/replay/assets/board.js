// What stands on the map: stacks, objectives and hex markers; and the card of an opened stack.

import {
  art,
  byId,
  calm,
  chip,
  describe,
  game,
  hexes,
  html,
  sideName,
  spoken,
  svg,
} from "./dom.js";

const STACK_STEP = 3;
const STACK_SPREAD = 9;
const HEX_RADIUS = 28;

/** Keeps a layer's children in step with a map of hexes, redrawing only those that changed. */
function layer(id, draw) {
  const drawn = new Map();
  return (wanted, ...more) => {
    for (const [label, { node, key }] of drawn) {
      if (JSON.stringify(wanted.get(label)) === key) continue;
      node.remove();
      drawn.delete(label);
    }
    for (const [label, content] of wanted) {
      if (drawn.has(label)) continue;
      const { x, y } = hexes.get(label);
      const node = svg("g", { transform: `translate(${x} ${y})`, "data-hex": label });
      draw(node, content, label, ...more);
      byId(id).append(node);
      drawn.set(label, { node, key: JSON.stringify(content) });
    }
  };
}

function slide(node, from, to, rest) {
  const start = `translate(${from.x - to.x + rest}px, ${from.y - to.y + rest}px)`;
  const frames = { transform: [start, `translate(${rest}px, ${rest}px)`] };
  node.animate(frames, { duration: 260, easing: "ease-out" });
}

function drawStack(node, numbers, label, origins) {
  const looks = numbers.map((number) => game.looks[number]);
  const stack = looks.filter((look) => !look.aside);
  const step = Math.min(STACK_STEP, STACK_SPREAD / stack.length);
  const add = (look, transform) => {
    const facts = { "data-unit": look.id, "data-steps": look.steps, "data-values": look.values };
    const drawn = [art(look.art), art(look.marks)];
    return node.appendChild(svg("g", { class: "counter", transform, ...facts }, ...drawn));
  };
  stack.forEach((look, depth) => {
    const rest = ((stack.length - 1) / 2 - depth) * step;
    const counter = add(look, `translate(${rest} ${rest})`);
    const origin = origins.get(look.id);
    if (origin && origin !== label) slide(counter, hexes.get(origin), hexes.get(label), rest);
  });
  for (const look of looks.filter((each) => each.aside)) {
    add(look, stack.length ? "translate(19 -15) scale(0.55)" : "");
  }
  if (stack.length > 1) {
    const height = svg("text", { y: 2.8 }, String(stack.length));
    const badge = { class: "height", transform: "translate(-22 0)" };
    node.append(svg("g", badge, svg("circle", { r: 5 }), height));
  }
}

/** The numbers of the looks in each hex and box, from the bottom up. @param {Tables} tables */
export function stacksOf({ pieces, backs }) {
  const stacks = new Map([...backs].map(([hex, [look, n]]) => [hex, Array(n).fill(look)]));
  for (const [place, look] of pieces.values()) {
    stacks.set(place, [...(stacks.get(place) ?? []), look]);
  }
  for (const stack of stacks.values()) {
    stack.sort((a, b) => {
      const [one, other] = [game.looks[a], game.looks[b]];
      return one.weight - other.weight || Number(one.id > other.id) - Number(one.id < other.id);
    });
  }
  return stacks;
}

/** @param {Point} point */
export function hexAt(point) {
  let nearest = null;
  let least = HEX_RADIUS;
  for (const hex of point ? hexes.values() : []) {
    const distance = Math.hypot(hex.x - point.x, hex.y - point.y);
    if (distance < least) [nearest, least] = [hex, distance];
  }
  return nearest;
}

export class Board {
  /** @type {Map<string, number[]>} */
  stacks = new Map();

  constructor() {
    this.under = layer("under", (node, number) => node.append(art(number)));
    this.over = layer("over", (node, number) => node.append(art(number)));
    this.counters = layer("stacks", drawStack);
    this.places = new Map();
  }

  /** @param {Tables} tables @param {Map<string, number[]>} stacks @param {boolean} glide */
  show(tables, stacks, glide) {
    for (const [n, draw] of [this.under, this.over].entries()) {
      const drawn = [...tables.hexes].filter(([, all]) => all[n]);
      draw(new Map(drawn.map(([hex, all]) => [hex, all[n]])));
    }
    const onMap = new Map([...stacks].filter(([place]) => hexes.has(place)));
    this.counters(onMap, glide && !calm.matches ? this.places : new Map());
    const placed = [...tables.pieces].filter(([, [place]]) => hexes.has(place));
    this.places = new Map(placed.map(([id, [place]]) => [id, place]));
    this.tables = tables;
    this.stacks = stacks;
  }

  /**
   * Lay out a hex's counters, top first, on a card.
   * @param {Hex} hex
   * @param {(look?: Look) => Child[]} menu What may be done with the hex, or with one counter.
   */
  open(hex, menu = () => []) {
    byId("stack").hidden = !hex;
    if (!hex) return;
    const [, , holder, markers = []] = this.tables?.hexes.get(hex.label) ?? [];
    const held = holder ? [`held by ${sideName(holder)}`] : [];
    const ground = [hex.terrain, ...markers.map(spoken), ...held].join(", ");
    const rows = (this.stacks.get(hex.label) ?? []).toReversed().map((number) => {
      const look = game.looks[number];
      const words = [html("b", {}, look.name), html("small", {}, describe(look)), ...menu(look)];
      return html("li", { "data-unit": look.id }, chip(look), html("div", {}, ...words));
    });
    byId("stack").replaceChildren(
      html("h3", {}, hex.name ? `${hex.name} (${hex.label})` : hex.label),
      html("small", {}, ground),
      html("div", {}, ...menu()),
      html("ul", {}, ...rows),
    );
  }

  /** Keep the card beside its hex. */
  place(hex, camera) {
    const card = byId("stack");
    const { x, y } = camera.toScreen(hex);
    const gap = HEX_RADIUS * camera.scale + 6;
    const left = x + gap + card.offsetWidth < camera.width ? x + gap : x - gap - card.offsetWidth;
    const top = Math.min(y - 30, camera.height - card.offsetHeight - 6);
    card.style.left = `${Math.max(6, Math.min(left, camera.width - card.offsetWidth - 6))}px`;
    card.style.top = `${Math.max(6, top)}px`;
  }
}
