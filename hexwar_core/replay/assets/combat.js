// The combat panel: who fought, at what strengths, with which modifiers, and how the dice fell.

import { byId, chip, game, html, whenChanged } from "./dom.js";

const cite = (rule) => rule && html("cite", {}, rule);

function force(looks, strength, role) {
  if (!looks.length && !strength) return null;
  return html(
    "div",
    { class: "force" },
    html("div", { class: "chips" }, ...looks.map((number) => chip(game.looks[number]))),
    html("small", {}, role, strength && html("b", { class: "strength" }, strength)),
  );
}

function roll({ who, dice, column, result, text, rule }) {
  const faces = dice.map((face) => html("span", { class: "die" }, face));
  return html(
    "li",
    { class: "roll" },
    who && html("small", { class: "detail" }, who),
    html("span", { class: "dice" }, ...faces),
    column && html("span", {}, "on ", html("b", { class: "column" }, column)),
    html("b", { class: "result" }, result),
    cite(rule),
    text && html("small", { class: "detail" }, text),
  );
}

function line(row) {
  const item = (figure, text) =>
    html(
      "li",
      { class: row.kind },
      figure && html("b", { class: "amount" }, figure),
      html("span", {}, text),
      cite(row.rule),
    );
  switch (row.kind) {
    case "roll":
      return roll(row);
    case "odds":
      return row.column && item(row.column, row.figures.length ? "starting column" : "column");
    case "needs":
      return item(`≤${row.text}`, "needed");
    default:
      return item(row.amount, row.text);
  }
}

// The strengths, and so the starting column, already allow for halving and doubling.
const factorsFirst = (a, b) => (b.kind === "factor") - (a.kind === "factor");

function card({ title, rule, attackers, defenders, rows }) {
  const [attack, defence] = rows.find((row) => row.figures?.length)?.figures ?? [];
  const forces = [force(attackers, attack, "Attack"), force(defenders, defence, "Defence")];
  return html(
    "article",
    { class: "paper" },
    html("h3", {}, title, " ", cite(rule)),
    html("div", { class: "forces" }, ...forces),
    html("ul", {}, ...rows.toSorted(factorsFirst).map(line)),
  );
}

const drawCard = whenChanged((combat) => {
  byId("card").replaceChildren(...(combat ? [card(combat)] : []));
  byId("card").scrollTop = 0;
});

/** One combat, as far as it has gone. */
export function showCombat(reel, number) {
  const combat = reel.combats[number];
  const total = reel.combats.length;
  const place = combat ? `Combat ${number + 1} of ${total}` : `Combats: ${total}`;
  byId("count").textContent = place;
  drawCard(combat && { ...combat, rows: combat.rows.filter((row) => row.frame <= reel.index) });
}
