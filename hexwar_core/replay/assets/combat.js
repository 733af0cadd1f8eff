// The combat panel: who fought, at what strengths, with which modifiers, and how the dice fell.

import { art, byId, chip, game, html, svg, whenChanged } from "./dom.js";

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

/** A die or a chit, from its drawing. */
const die = (number, face) =>
  svg(
    "svg",
    { class: "die", viewBox: "-17 -17 35 35", role: "img", "aria-label": face },
    art(number),
  );

/** @param {Row} row */
function roll({ who, dice, art: drawings, column, result, meaning, text, rule }) {
  return html(
    "li",
    { class: "roll" },
    who && html("small", { class: "detail" }, who),
    html("span", { class: "dice" }, ...drawings.map((number, n) => die(number, dice[n]))),
    column && html("span", {}, "on ", html("b", { class: "column" }, column)),
    html("b", { class: "result" }, result),
    cite(rule),
    (meaning || text) &&
      html("small", { class: "detail" }, [text, meaning].filter(Boolean).join(". ")),
  );
}

/** @param {Row} row */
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
    case "odds":
      return row.column && item(row.column, row.figures.length ? "starting column" : "column");
    case "needs":
      return item(`=${row.text}`, "or less is needed");
    default:
      return item(row.amount, row.text);
  }
}

// The strengths, and so the starting column, already allow for halving and doubling.
const factorsFirst = (a, b) => Number(b.kind === "factor") - Number(a.kind === "factor");

/** The rolls come first, so that they are in sight however large the combat. @param {Combat} combat */
function card({ title, rule, when, attackers, defenders, rows }) {
  const [attack, defence] = rows.find((row) => row.figures?.length)?.figures ?? [];
  const forces = [force(attackers, attack, "Attack"), force(defenders, defence, "Defence")];
  const rest = rows.filter((row) => row.kind !== "roll");
  return html(
    "article",
    { class: "paper" },
    when.phase && html("small", {}, `Turn ${when.turn}, ${when.phase}`),
    html("h3", { title }, title, " ", cite(rule)),
    html("ul", {}, ...rows.filter((row) => row.kind === "roll").map(roll)),
    html("div", { class: "forces" }, ...forces),
    html("ul", {}, ...rest.toSorted(factorsFirst).map(line)),
  );
}

const drawCard = whenChanged((combat) => {
  byId("card").replaceChildren(...(combat ? [card(combat)] : []));
  byId("card").scrollTop = 0;
});

/** One combat, as far as it has gone. */
export function showCombat(reel, number) {
  const combat = reel.combats[number];
  drawCard(combat && { ...combat, rows: combat.rows.filter((row) => row.frame <= reel.index) });
}
