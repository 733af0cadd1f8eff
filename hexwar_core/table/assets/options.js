// What a click on each hex and counter would do, and the highlights that say so.

import { march } from "../../replay/assets/arrows.js";
import { hexAt } from "../../replay/assets/board.js";
import { byId, game, hexes, outlines, svg } from "../../replay/assets/dom.js";

const NEIGHBOUR = 48;
const MANY = 30;

export class Options {
  /** @type {Map<string, Option[]>} */
  byHex = new Map();
  /** @type {Option[]} */
  ofUnits = [];
  /** @type {Preview["costs"]} */
  costs = {};

  /**
   * @param {Question} question
   * @param {import("../../replay/assets/stage.js").Stage} stage
   * @param {string[]} friends The sides whose counters are not targets.
   */
  constructor(question, stage, friends) {
    this.question = question;
    this.stage = stage;
    this.friends = friends;
    this.offers = question.offers ?? [];
    this.moves = this.offers.filter((offer) => offer.takes === "hex");
    /** Where several verbs take one hex, a click means this one. */
    this.verb = this.moves[0]?.verb;
    this.focus = [...(question.units ?? []), ...(question.hexes ?? [])]
      .map((name) => stage.reel.hexOf(name))
      .filter(Boolean);
    for (const { verb, label, takes, arguments: names = [], buttons = [] } of this.offers) {
      for (const name of names) {
        const unit = takes === "unit" ? name : undefined;
        const option = { actions: [`${verb} ${name}`], label, verb, unit };
        if (unit) this.ofUnits.push(option);
        this.add(unit ? this.placeOf(unit) : hexes.get(name), option);
      }
      for (const { action, label: words, angle } of this.moves.length ? [] : buttons) {
        this.add(this.towards(angle), { actions: [action], label: words, verb });
      }
    }
  }

  placeOf(unit) {
    return hexes.get(this.stage.reel.tables.pieces.get(unit)?.[0]);
  }

  /** The hex in some direction from the one that the question is about. */
  towards(angle) {
    const [from] = this.focus;
    if (angle === null || !from) return null;
    const turn = (angle * Math.PI) / 180;
    return hexAt({
      x: from.x + NEIGHBOUR * Math.sin(turn),
      y: from.y - NEIGHBOUR * Math.cos(turn),
    });
  }

  add(hex, option) {
    if (hex) this.byHex.set(hex.label, [...this.at(hex), option]);
  }

  /** @param {Hex} hex */
  at(hex) {
    return this.byHex.get(hex?.label) ?? [];
  }

  /** The one thing that a click on a hex means, if it is clear. @returns {Option | undefined} */
  plainly(hex) {
    const options = this.at(hex);
    const joins = options.filter(({ verb }) => verb === "join");
    if (joins.length && options.every(({ verb }) => ["join", "leave"].includes(verb))) {
      return { ...joins[0], actions: joins.flatMap(({ actions }) => actions) };
    }
    const main = this.question.kind !== "mover" && options.find(({ verb }) => verb === this.verb);
    return options.length === 1 ? options[0] : main || undefined;
  }

  /** The actions that pick up a hex's whole stack, top first, or one unit of it. */
  lifting(hex, only) {
    const order = (this.stage.board.stacks.get(hex.label) ?? []).map((n) => game.looks[n].id);
    const units = this.at(hex)
      .filter(({ verb, unit }) => verb === "select" && (!only || unit === only))
      .map(({ unit }) => unit)
      .sort((one, other) => order.indexOf(other) - order.indexOf(one));
    const isMove = this.question.kind === "mover";
    return isMove ? units.map((unit, n) => `${n ? "join" : "select"} ${unit}`) : [];
  }

  /** The units, top first, that would attack if a hex's stack were dragged on to a target. */
  attackersIn(hex, only) {
    if (this.verb !== "target" || this.focus.length || this.isEnemy(hex)) return [];
    const ids = (this.stage.board.stacks.get(hex.label) ?? []).map((n) => game.looks[n].id);
    return ids.filter((id) => !only || id === only).reverse();
  }

  /** The action that the player probably meant by a hex that offers none. */
  meantBy(hex) {
    const top = game.looks[this.stage.board.stacks.get(hex.label)?.at(-1)];
    const picks = top?.id && this.offers.find((offer) => offer.takes === "unit");
    if (this.verb && (!picks || (picks.verb === "join") === this.isEnemy(hex))) {
      return this.focus.includes(hex) ? undefined : `${this.verb} ${hex.label}`;
    }
    return picks ? `${picks.verb} ${top.id}` : undefined;
  }

  isEnemy(hex) {
    const stack = this.stage.board.stacks.get(hex.label) ?? [];
    return stack.some((number) => !this.friends.includes(game.looks[number].side));
  }

  draw() {
    const groups = { minor: [], open: [], ready: [], hostile: [] };
    for (const [label, options] of this.byHex) {
      const hex = hexes.get(label);
      const isMain = options.some(({ verb }) => verb === this.verb) || !this.verb;
      const kind = options.some(({ unit }) => unit) ? "ready" : isMain ? "open" : "minor";
      groups[this.isEnemy(hex) ? "hostile" : kind].push(hex);
    }
    const costs = Object.entries(this.costs[this.verb] ?? {})
      .filter(([label]) => !this.stage.board.stacks.has(label))
      .map(([label, cost]) => {
        const { x, y } = hexes.get(label);
        return svg("text", { x, y: y + 5 }, String(cost));
      });
    // The unit that the question is about comes to the top of its stack.
    const counter = byId("stacks").querySelector(
      `[data-unit="${CSS.escape(this.question.units[0])}"]`,
    );
    counter?.parentNode.insertBefore(counter, counter.parentNode.querySelector(".height"));
    const shade = outlines("shade", [...new Set([...Object.values(groups).flat(), ...this.focus])]);
    shade.setAttribute("d", `M0 0H${game.size.join("V")}H0Z${shade.getAttribute("d")}`);
    byId("offers").replaceChildren(
      ...(groups.open.length > MANY ? [shade] : []),
      ...Object.entries(groups).map(([kind, places]) => outlines(kind, places)),
      outlines("focus", this.focus),
      svg("g", { class: "costs" }, ...costs),
    );
  }

  /** Mark the hex that is pointed at, and any path to it. @param {Preview["path"]} path */
  point(hex, path = []) {
    const way = [this.focus[0], ...path.map(([label]) => hexes.get(label))];
    const arrow = path.length && way[0] ? march(way) : [];
    byId("pointer").replaceChildren(
      svg("g", { class: "arrow way now" }, ...arrow),
      outlines("pointed", this.at(hex).length ? [hex] : []),
    );
  }

  /** The places to bring into sight, if too little of the question is. */
  outOfSight(camera) {
    const places = [...this.byHex.keys()].map((label) => hexes.get(label));
    const far = (hex) => Math.hypot(hex.x - camera.x, hex.y - camera.y);
    if (!this.focus.every((hex) => camera.sees(hex))) return this.focus;
    if (places.some((hex) => camera.sees(hex))) return [];
    return places.sort((one, other) => far(other) - far(one));
  }
}
