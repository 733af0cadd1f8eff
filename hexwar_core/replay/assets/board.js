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

const STACK_STEP = 4;
const STACK_SPREAD = 12;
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

function drawStack(node, stack, label, origins) {
  const step = Math.min(STACK_STEP, STACK_SPREAD / stack.length);
  stack.forEach((number, depth) => {
    const look = game.looks[number];
    const rest = ((stack.length - 1) / 2 - depth) * step;
    const facts = { "data-unit": look.id, "data-steps": look.steps, "data-values": look.values };
    const place = { class: "counter", transform: `translate(${rest} ${rest})` };
    const counter = svg("g", { ...place, ...facts }, art(look.art), art(look.marks));
    node.append(counter);
    const origin = origins.get(look.id);
    if (origin && origin !== label) slide(counter, hexes.get(origin), hexes.get(label), rest);
  });
  if (stack.length > 1) {
    const height = svg("text", { y: 2.8 }, String(stack.length));
    const badge = { class: "height", transform: "translate(-19 15)" };
    node.append(svg("g", badge, svg("circle", { r: 5.5 }), height));
  }
}

/** The numbers of the looks in each hex and box, from the bottom up. */
export function stacksOf({ pieces, backs }) {
  const stacks = new Map([...backs].map(([hex, [look, n]]) => [hex, Array(n).fill(look)]));
  for (const [place, look] of pieces.values()) {
    stacks.set(place, [...(stacks.get(place) ?? []), look]);
  }
  for (const stack of stacks.values()) {
    stack.sort((a, b) => {
      const [one, other] = [game.looks[a], game.looks[b]];
      return one.weight - other.weight || (one.id > other.id) - (one.id < other.id);
    });
  }
  return stacks;
}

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
  constructor() {
    this.under = layer("under", (node, number) => node.append(art(number)));
    this.over = layer("over", (node, number) => node.append(art(number)));
    this.counters = layer("stacks", drawStack);
    this.places = new Map();
  }

  show(tables, stacks, glide) {
    const drawings = (n) => [...tables.hexes].map(([hex, all]) => [hex, all[n]]);
    this.under(new Map(drawings(0).filter(([, number]) => number)));
    this.over(new Map(drawings(1).filter(([, number]) => number)));
    const onMap = new Map([...stacks].filter(([place]) => hexes.has(place)));
    this.counters(onMap, glide && !calm.matches ? this.places : new Map());
    const places = [...tables.pieces].map(([id, [place]]) => [id, place]);
    this.places = new Map(places.filter(([, place]) => hexes.has(place)));
    Object.assign(this, { tables, stacks });
  }

  /** Lay out a hex's counters, top first, on a card beside it. */
  open(hex, camera) {
    const card = byId("stack");
    card.hidden = !hex;
    if (!hex) return;
    const [, , holder, markers = []] = this.tables.hexes.get(hex.label) ?? [];
    const held = holder ? [`held by ${sideName(holder)}`] : [];
    const ground = [game.terrains[hex.terrain], ...markers.map(spoken), ...held].join(", ");
    const rows = (this.stacks.get(hex.label) ?? []).toReversed().map((number) => {
      const look = game.looks[number];
      const words = html("div", {}, html("b", {}, look.name), html("small", {}, describe(look)));
      return html("li", {}, chip(look), words);
    });
    card.replaceChildren(
      html("h3", {}, hex.name ? `${hex.name} (${hex.label})` : hex.label),
      html("small", {}, ground),
      html("ul", {}, ...rows),
    );
    const { x, y } = camera.toScreen(hex);
    const gap = HEX_RADIUS * camera.scale + 6;
    const left = x + gap + card.offsetWidth < camera.width ? x + gap : x - gap - card.offsetWidth;
    const top = Math.min(y - 30, camera.height - card.offsetHeight - 6);
    card.style.left = `${Math.max(6, Math.min(left, camera.width - card.offsetWidth - 6))}px`;
    card.style.top = `${Math.max(6, top)}px`;
  }
}
