// What lies beside the map: tracks, hands, off-map boxes and the key.

import {
  art,
  byId,
  chip,
  game,
  hexes,
  html,
  sideName,
  sides,
  spoken,
  svg,
  tinted,
  whenChanged,
} from "./dom.js";

const BOX = "box:";
const boxes = new Map();

const drawTracks = whenChanged((lines) => {
  const pairs = lines.flatMap(([name, text]) => [html("dt", {}, name), html("dd", {}, text)]);
  byId("tracks").replaceChildren(html("dl", {}, ...pairs));
});

const drawHands = whenChanged((hands) => {
  const parts = hands.flatMap(([side, count, ...titles]) => {
    const faces = titles.map((title) => html("li", {}, spoken(title)));
    const unseen = { length: count - titles.length };
    const backs = Array.from(unseen, () => html("li", { class: "back", title: "Face down" }));
    const cards = tinted(html("ul", { class: "cards" }, ...faces, ...backs), side);
    return [html("h2", {}, `${sideName(side)} hand`), cards];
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

const byName = ([one], [other]) => one.localeCompare(other);

export function showTable(tables, stacks) {
  drawTracks([...tables.status].filter(([, text]) => !repeats(text, tables)));
  drawHands([...tables.hands].sort(byName).map(([, hand]) => hand));
  const offMap = [...stacks].filter(([place]) => !hexes.has(place)).sort(byName);
  drawBoxes(offMap.map(([place, looks]) => [place.slice(BOX.length), looks]));
}

export function showKey() {
  const sample = (number) => svg("svg", { viewBox: "-21 -21 42 42" }, art(number));
  byId("key").append(...game.key.map(([name, number]) => html("div", {}, sample(number), name)));
}
