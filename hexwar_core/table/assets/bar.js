// The bar of orders over the map: the question, its buttons, a tip and the forecast.

import { byId, chip, describe, game, html } from "../../replay/assets/dom.js";

const MOST_CHIPS = 12;
const STEPS_BACK = ["end", "done", "pass"];

/** The second half of a double click would fall on the next question's button. */
export function button(label, action, attributes = {}) {
  const node = html("button", { type: "button", ...attributes }, ...[label].flat());
  node.addEventListener("click", (event) => event.detail > 1 || action());
  return node;
}

/** @param {Child[]} words @param {Child[]} choices */
export function say(words, choices = []) {
  const hadFocus = byId("choices").contains(document.activeElement);
  byId("prompt").replaceChildren(html("span", {}, ...words));
  byId("choices").replaceChildren(...html("div", {}, ...choices).childNodes);
  if (hadFocus) byId("choices").querySelector("button")?.focus();
}

export function tip(text, isWarning = false) {
  byId("tip").hidden = !text;
  byId("tip").textContent = text ?? "";
  byId("tip").classList.toggle("warning", isWarning);
}

/** @param {Forecast} forecast */
export function showForecast(forecast, title = "Forecast") {
  byId("forecast").hidden = !forecast;
  if (!forecast) return;
  const rows = forecast.chances.map(([share, code, meaning]) => {
    const percent = share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`;
    const row = html(
      "li",
      {},
      html("b", {}, percent),
      html("span", {}, html("b", {}, code), meaning),
    );
    row.style.setProperty("--share", `${share * 100}%`);
    return row;
  });
  byId("forecast").replaceChildren(
    html("h3", {}, title),
    ...forecast.lines.map((line) => html("p", {}, line)),
    html("ul", {}, ...rows),
    html("small", {}, forecast.assumes),
  );
}

function arrow(angle) {
  const node = html("i", { class: "way" }, "↑");
  node.style.rotate = `${angle}deg`;
  return node;
}

/**
 * The buttons of a decision.
 * @param {import("./options.js").Options} options
 * @param {(label: Child | Child[], actions: string[], attributes?: Attributes) => Node} offer
 * @param {(verb: string) => void} onVerb
 */
export function choicesFor(options, offer, onVerb) {
  const { question, offers, moves, ofUnits, stage } = options;
  const lookOf = (id) => game.looks[question.off_map[id] ?? stage.reel.tables.pieces.get(id)?.[1]];
  const verbs = moves.map(({ verb, label }) =>
    button(label, () => onVerb(verb), { class: "mode", "aria-pressed": verb === options.verb }),
  );
  const plain = offers.flatMap(({ verb, buttons = [] }) =>
    buttons.map(({ action, label, about, angle }) => {
      const kind = STEPS_BACK.includes(verb) ? "last" : "go";
      return offer([angle !== null && arrow(angle), label], [action], {
        class: kind,
        title: about,
      });
    }),
  );
  const isMixed = new Set(ofUnits.map(({ verb }) => verb)).size > 1;
  const isFew = ofUnits.length * (isMixed ? 3 : 1) <= MOST_CHIPS;
  const listed = ofUnits.filter(({ unit }) => isFew || unit in question.off_map);
  const chips = listed.map(({ unit, verb, label, actions }) => {
    // A leader's block bears no name.
    const caption = [
      lookOf(unit).aside && lookOf(unit).name,
      (isMixed || verb === "leave") && label,
    ];
    const words = caption.some(Boolean) && html("small", {}, caption.filter(Boolean).join(": "));
    const title = `${label}: ${lookOf(unit).name}`;
    return offer([chip(lookOf(unit)), words], actions, { class: "unit", title });
  });
  const joins = ofUnits.filter(({ verb }) => verb === "join").flatMap(({ actions }) => actions);
  const placing =
    moves.length && !ofUnits.length && question.kind !== "attackers"
      ? question.units.slice(0, 1)
      : [];
  const how = question.kind === "mover" ? "Drag a green stack, or click it." : "Click a lit hex.";
  return [
    options.byHex.size > 0 &&
      !chips.length &&
      verbs.length < 2 &&
      html("span", { class: "how" }, how),
    ...placing.flatMap((id) => [chip(lookOf(id)), html("small", {}, describe(lookOf(id)))]),
    verbs.length > 1 &&
      html("span", { role: "group", "aria-label": "A click on a hex means" }, ...verbs),
    ...chips,
    joins.length > 1 && offer("All of them", joins, { class: "go" }),
    ...plain,
  ];
}

/** A button for each face, and a box to type in. Several dice are entered one by one. */
export function diceFor({ faces, count }, onRoll) {
  const typed = /** @type {HTMLInputElement} */ (
    html("input", { "aria-label": "The roll", required: "" })
  );
  const form = html("form", {}, typed, html("button", { class: "go" }, "Enter"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    onRoll(typed.value);
  });
  const buttons = faces.map((face) => {
    const node = html("button", { type: "button", class: "face" }, face);
    node.addEventListener("click", (event) => {
      if (count === 1 && event.detail > 1) return;
      typed.value = count === 1 ? face : `${typed.value} ${face}`.trim();
      if (count === 1 || typed.value.split(/\s+/).length === count) onRoll(typed.value);
    });
    return node;
  });
  return [...buttons, form];
}
