// The turn track, and the charts of score and losses, all on the slider's scale of time.

import { byId, game, html, sides, svg, tinted } from "./dom.js";

const HEIGHT = 100;
const figure = (value) => String(Math.round(value * 10) / 10);

function series(reel, table) {
  const found = new Map();
  for (const frame of reel.frames) {
    for (const [side, value] of Object.entries(frame.set?.[table] ?? {})) {
      if (!sides.has(side) || value === null) continue;
      if (!found.has(side)) found.set(side, table === "losses" ? [[0, 0]] : []);
      found.get(side).push([frame.n, value]);
    }
  }
  return [...sides.keys()].filter((side) => found.has(side)).map((side) => [side, found.get(side)]);
}

const trace = (side, d) =>
  tinted(svg("path", { d, class: `seat${sides.get(side).seat % 3}` }), side);

/** Allies who share their score need only one line. */
function distinct(lines) {
  const keys = lines.map(([side, points]) => JSON.stringify([game.teams[side], points]));
  return lines.filter((_, n) => keys.indexOf(keys[n]) === n);
}

function plot(lines, length) {
  const values = lines.flatMap(([, points]) => points.map(([, value]) => value));
  const [low, high] = [Math.min(0, ...values), Math.max(1, ...values)];
  const height = (value) => (HEIGHT * (high - value)) / (high - low);
  const paths = lines.map(([side, points]) => {
    const steps = points.map(([moment, value]) => `H${moment}V${height(value)}`).join("");
    return trace(side, `M${points[0][0]} ${height(points[0][1])}${steps}H${length}`);
  });
  const frame = { viewBox: `0 0 ${length} ${HEIGHT}`, preserveAspectRatio: "none" };
  return html(
    "div",
    { class: "plot" },
    svg("svg", frame, ...paths),
    html("small", { class: "high" }, figure(high)),
    html("i", { class: "cursor" }),
  );
}

export class Charts {
  /** `onPick` is given the moment that is pointed at, and whether that is a jump or a slide. */
  constructor(reel, length, partial, onPick) {
    this.length = Math.max(1, length);
    this.readouts = [];
    const titles = { score: "Score", losses: partial ? "Known losses" : "Strength lost" };
    this.strips = Object.entries(titles).flatMap(([table, title]) => {
      const lines = distinct(series(reel, table));
      const running = lines.some(([, points]) => points[0][0] < length);
      return running ? [this.strip(table, title, lines, onPick)] : [];
    });
    const starts = reel.stops.turn.map((index) => reel.frames[index]);
    this.turns = starts.map((frame, n) => {
      const { turn } = frame.set.clock;
      const cell = html(
        "button",
        { type: "button", title: `Turn ${turn}` },
        html("span", {}, String(turn)),
      );
      cell.style.width = `${(100 * ((starts[n + 1]?.n ?? length) - frame.n)) / this.length}%`;
      cell.addEventListener("click", () => onPick(frame.n, true));
      return /** @type {const} */ ([turn, cell]);
    });
  }

  strip(table, title, lines, onPick) {
    const legend = lines.map(([side]) => {
      const value = html("b");
      this.readouts.push([table, side, value]);
      const sample = svg("svg", { viewBox: "0 0 20 4" }, trace(side, "M0 2H20"));
      return html("span", {}, sample, sides.get(side).name, value);
    });
    const area = plot(lines, this.length);
    const pick = (event, isJump) => {
      const { left, width } = area.getBoundingClientRect();
      onPick(Math.round(((event.clientX - left) / width) * this.length), isJump);
    };
    area.addEventListener("pointerdown", (event) => {
      area.setPointerCapture(event.pointerId);
      if (event.pointerType !== "touch") pick(event, true);
    });
    area.addEventListener("pointermove", (event) => {
      if (area.hasPointerCapture(event.pointerId) && event.pointerType !== "touch") pick(event);
    });
    area.addEventListener("click", (event) => pick(event, event.pointerType === "touch"));
    const label = html("div", { class: "label" }, title, html("div", {}, ...legend));
    return html("div", { class: "strip", "data-chart": table }, label, area);
  }

  show(tables, moment, shownTurn) {
    if (byId("turns").firstChild !== this.turns[0][1]) {
      byId("turns").replaceChildren(...this.turns.map(([, cell]) => cell));
      byId("charts").replaceChildren(...this.strips);
    }
    byId("charts").style.setProperty("--now", `${(100 * moment) / this.length}%`);
    for (const [turn, cell] of this.turns) {
      cell.classList.toggle("now", turn === shownTurn);
    }
    for (const [table, side, node] of this.readouts) {
      const value = tables[table].get(side) ?? (table === "losses" ? 0 : undefined);
      node.textContent = value === undefined ? "–" : figure(value);
    }
  }
}
