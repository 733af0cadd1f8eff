// What lies beside the map: tracks, hands, off-map boxes and the key.

import {
  art,
  byId,
  chip,
  game,
  hexes,
  html,
  outlines,
  sideName,
  sides,
  spoken,
  svg,
  tinted,
  whenChanged,
} from "./dom.js";

const BOX = "box:";
const boxes = new Map();

/** A bare list of hexes is counted, and is shown on the map while it is pointed at. */
function track(text) {
  const places = text.split(/,? /).map((label) => hexes.get(label));
  if (places.length < 3 || !places.every(Boolean)) return html("dd", {}, text);
  const node = html("dd", { class: "places", tabindex: 0, title: text }, `${places.length} hexes`);
  for (const type of ["pointerenter", "focus"]) {
    node.addEventListener(type, () => byId("found").replaceChildren(outlines("ring", places)));
  }
  node.addEventListener("pointerleave", () => byId("found").replaceChildren());
  return node;
}

const drawTracks = whenChanged((lines) => {
  const pairs = lines.flatMap(([name, text]) => [html("dt", {}, name), track(text)]);
  byId("tracks").replaceChildren(html("dl", {}, ...pairs));
});

const drawHands = whenChanged((hands, texts) => {
  const face = (title) =>
    html("li", { "data-card": title }, html("b", {}, spoken(title)), html("p", {}, texts[title]));
  const parts = hands.flatMap(([side, count, ...titles]) => {
    const unseen = { length: count - titles.length };
    const backs = Array.from(unseen, () => html("li", { class: "back", title: "Face down" }));
    const cards = tinted(html("ul", { class: "cards" }, ...titles.map(face), ...backs), side);
    return count ? [html("h2", {}, `${sideName(side)} hand`), cards] : [];
  });
  byId("hands").replaceChildren(...parts);
});

/** Give a parent these children, and leave alone those that it has already. */
function arrange(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, n) => {
    if (parent.children[n] !== child) parent.insertBefore(child, parent.children[n] ?? null);
  });
}

function box(name) {
  const [count, tray, chips] = [html("small"), html("div", { class: "chips" }), new Map()];
  const node = html("details", { open: "" }, html("summary", {}, spoken(name), count), tray);
  const seat = (number) => sides.get(game.looks[number].side).seat;
  return (numbers) => {
    for (const number of numbers)
      if (!chips.has(number)) chips.set(number, chip(game.looks[number]));
    const inOrder = numbers.toSorted((a, b) => seat(a) - seat(b));
    arrange(
      tray,
      inOrder.map((number) => chips.get(number)),
    );
    count.textContent = numbers.length;
    return node;
  };
}

const drawBoxes = whenChanged((contents) => {
  for (const [name] of contents) if (!boxes.has(name)) boxes.set(name, box(name));
  arrange(
    byId("boxes"),
    contents.map(([name, numbers]) => boxes.get(name)(numbers)),
  );
});

/** Whether a line of the status only lists a hand, or units in a box, which are both drawn. */
function repeats(text, { hands, pieces }) {
  const boxed = (id) => pieces.get(id)?.[0].startsWith(BOX);
  const inHand = [...hands.values()].some((hand) => hand.slice(2).join(", ") === text);
  return inHand || text.split(/,? /).every(boxed);
}

const byName = (one, other) => one[0].localeCompare(other[0]);

/** @param {import("./reel.js").Reel} reel */
export function showPanels(reel, stacks) {
  const { tables } = reel;
  const lines = [...tables.status].filter(([, text]) => !repeats(text, tables));
  drawTracks(lines.map(([name, text]) => [name, reel.named(text)]));
  const hands = [...tables.hands].sort(byName).map(([, hand]) => hand);
  drawHands(hands, Object.fromEntries(tables.cards));
  const offMap = [...stacks].filter(([place]) => !hexes.has(place)).sort(byName);
  drawBoxes(offMap.map(([place, looks]) => [place.slice(BOX.length), looks]));
}

export const showKey = whenChanged((key) => {
  const sample = (number) => svg("svg", { viewBox: "-21 -21 42 42" }, art(number));
  byId("key").replaceChildren(
    ...key.map(([name, number]) => html("div", {}, sample(number), name)),
  );
});
