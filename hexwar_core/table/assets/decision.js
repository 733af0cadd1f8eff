// One question that is put to the player, from the clicks on the map to the order that is sent.

import { hexAt } from "../../replay/assets/board.js";
import { art, byId, game, html, sideName, svg } from "../../replay/assets/dom.js";
import { button, choicesFor, diceFor, say, showForecast, tip } from "./bar.js";
import { Options } from "./options.js";

const HOVER_PAUSE = 110;
const MENU_PAUSE = 350;
const READING_TIME = 400;

export class Decision {
  /** @type {Forecast} The forecast as things stand. */
  standing = null;
  /** @type {Map<string, Promise<Message>>} */
  previews = new Map();
  /** What is pointed at. */
  pointed = "";
  /** When the forecast for what is pointed at was shown. */
  foreseen = Infinity;
  isOpen = true;
  isConfirming = false;

  /**
   * @param {Status} status
   * @param {import("../../replay/assets/stage.js").Stage} stage
   * @param {import("./link.js").Link} link
   */
  constructor(status, stage, link) {
    this.status = status;
    this.stage = stage;
    this.link = link;
    this.options = new Options(status.question, stage, [status.to_act]);
    this.ask();
    if (status.question.offers) this.loadCosts();
  }

  close() {
    this.isOpen = false;
    for (const id of ["offers", "pointer"]) byId(id).replaceChildren();
    for (const card of byId("hands").querySelectorAll("li")) this.offerCard(card, null);
    showForecast(null);
    tip(null);
    this.stage.open(null, false);
  }

  ask() {
    const { options } = this;
    const { text, rule, offers, lines, faces, count } = this.status.question;
    this.isConfirming = false;
    if (!offers) {
      showForecast(lines.length ? { lines, chances: [] } : null, "Before this roll");
      return say(
        [text],
        diceFor({ faces, count }, (roll) => this.act([roll])),
      );
    }
    const onVerb = (verb) => {
      options.verb = verb;
      this.ask();
    };
    const choices = choicesFor(options, (...how) => this.offer(...how), onVerb);
    const handOver = () => this.send({ type: "hand over", span: "phase" });
    const isSetUp = this.status.question.kind === "set-up";
    const rest = isSetUp && button("Let the bot set up the rest", handOver, { class: "aside" });
    say([text, html("small", { title: rule }, rule)], [...choices, rest]);
    byId("prompt").prepend(html("b", {}, sideName(this.status.to_act)));
    showForecast(this.standing);
    options.draw();
    const buttons = offers.flatMap((offer) => offer.buttons ?? []);
    for (const card of byId("hands").querySelectorAll("li")) {
      const uses = buttons.filter(({ word }) => word === card.dataset.card);
      this.offerCard(card, uses.length === 1 && uses[0].action);
    }
  }

  offerCard(card, action) {
    card.classList.toggle("playable", Boolean(action));
    card.onclick = action ? (event) => event.detail > 1 || this.act([action]) : null;
  }

  /** A button whose forecast is already on show needs no second click. */
  offer(label, actions, attributes = {}) {
    const isPlain = !this.options.ofUnits.some((option) => option.actions[0] === actions[0]);
    const act = () => this.act(actions, { sure: isPlain && Boolean(this.standing) });
    const node = button(label, act, { "data-action": actions.join(";"), ...attributes });
    const place = this.stage.reel.hexOf(actions[0].replace(/^\S+ /, ""));
    node.addEventListener("pointerenter", () => this.preview(actions, isPlain ? null : place));
    node.addEventListener("pointerleave", () => this.preview([], null));
    return node;
  }

  fetch(actions) {
    const key = actions.join(";");
    const request = { type: "preview", ticket: this.status.ticket, actions };
    if (!this.previews.has(key)) this.previews.set(key, this.link.ask(request));
    return this.previews.get(key);
  }

  async loadCosts() {
    const { preview } = await this.fetch([]);
    if (!this.isOpen || !preview) return;
    this.standing = preview.forecast;
    this.options.costs = preview.costs ?? {};
    if (!this.isConfirming) showForecast(this.standing);
    if (preview.costs) this.options.draw();
  }

  /** Show the path, the forecast or the refusal of some actions, once the pointer rests on them. */
  preview(actions, hex, pause = HOVER_PAUSE) {
    const key = actions.join(";");
    if (this.isConfirming || !this.isOpen || (key === this.pointed && pause)) return;
    this.pointed = key;
    this.foreseen = Infinity;
    this.options.point(hex);
    tip(null);
    showForecast(this.standing);
    clearTimeout(this.timer);
    const isCurrent = () => this.isOpen && !this.isConfirming && this.pointed === key;
    this.timer = setTimeout(async () => {
      if (!actions.length || !isCurrent() || this.link.isBusy) return;
      const { refusal, cited, path = [], forecast } = (await this.fetch(actions)).preview ?? {};
      if (!isCurrent()) return;
      const total = path.reduce((sum, [, cost]) => sum + Number(cost), 0);
      const steps = path.map(([, cost, why]) => `${cost} for ${why}`);
      const cost = path.length > 0 && `The move costs ${+total.toFixed(1)}: ${abridged(steps)}.`;
      tip(((cited || !pause) && refusal) || cost || null, !pause);
      this.options.point(hex, path);
      showForecast(forecast ?? this.standing);
      if (forecast) this.foreseen = performance.now();
    }, pause);
  }

  /** @param {string[]} actions @param {{sure?: boolean, follows?: boolean}} how */
  async act(actions, how = {}) {
    const isRead = performance.now() - this.foreseen > READING_TIME;
    const sure = how.sure || (isRead && this.pointed === actions.join(";"));
    const { confirm } = await this.send({ type: "act", actions, ...how, sure });
    if (!confirm || !this.isOpen) return;
    this.isConfirming = true;
    this.stage.open(null, false);
    tip(null);
    showForecast(confirm);
    const go = () => this.act(actions, { ...how, sure: true });
    say(
      ["This cannot be taken back. Do you go ahead, on the chances in the forecast?"],
      [button("Go ahead", go, { id: "confirm", class: "go" }), button("Cancel", () => this.ask())],
    );
  }

  /** @returns {Promise<Message>} */
  async send(request) {
    if (this.link.isBusy || !this.isOpen) return {};
    const message = await this.link.order({ ...request, ticket: this.status.ticket });
    if (message.refusal) tip(message.refusal, true);
    return message;
  }

  async hint() {
    const { hint } = await this.send({ type: "hint" });
    if (!hint || !this.isOpen) return;
    const [action, words] = hint;
    const hex = this.stage.reel.hexOf(action.replace(/^\S+ /, ""));
    if (hex) this.stage.camera.reveal([hex], true);
    this.ask();
    this.options.point(hex);
    byId("choices").prepend(this.offer(`Hint: ${words}`, [action], { id: "hinted", class: "go" }));
  }

  /** The pointer is on a hex, or has clicked it. Says whether the stage has no more to do. */
  point(hex, clicked, how = {}) {
    const { options, stage } = this;
    if (!this.status.question.offers || (stage.pinned && !clicked)) return false;
    clearTimeout(this.resting);
    if (clicked && this.isConfirming) this.ask();
    const plain = options.plainly(hex);
    const isOffered = options.at(hex).length > 0;
    const meant = hex && !isOffered && options.meantBy(hex);
    if (!clicked && isOffered && !plain)
      this.resting = setTimeout(() => this.unfold(hex), MENU_PAUSE);
    if (clicked && plain) this.act(plain.actions, how);
    else if (clicked && isOffered) stage.open(hex, true, (look) => this.menu(hex, look));
    else this.preview(plain?.actions ?? (meant ? [meant] : []), hex, clicked ? 0 : HOVER_PAUSE);
    return clicked && (isOffered || (!stage.board.stacks.has(hex?.label) && !stage.pinned));
  }

  /** A stack that the pointer rests on opens, so that one unit can be dragged out of it. */
  unfold(hex) {
    if (!this.isOpen || this.isConfirming || this.stage.opened !== hex) return;
    this.stage.open(hex, true, (look) => this.menu(hex, look));
    this.stage.isLoose = true;
  }

  /** The buttons on a hex's card: for one counter, or for the hex itself. @param {Look} look */
  menu(hex, look) {
    const own = this.options
      .at(hex)
      .filter(({ unit }) => (look ? unit && unit === look.id : !unit));
    return own.map(({ label, actions }) => this.offer(label, actions));
  }

  /**
   * Take hold of a stack or of one unit: to move it, or to attack with it.
   * @param {() => Decision | null} current The decision may change while the counter is in hand.
   * @returns {Drag | undefined}
   */
  grab(hex, unit, current) {
    const { options, stage } = this;
    const [actions, attackers] = [options.lifting(hex, unit), options.attackersIn(hex, unit)];
    const [inHand] = this.status.question.units ?? [];
    const isInHand = options.moves.length > 0 && options.placeOf(inHand) === hex;
    const id = actions[0]?.replace(/^\S+ /, "") ?? attackers[0] ?? (isInHand && inHand);
    if (this.link.isBusy || !id) return undefined;
    const look = game.looks[stage.reel.tables.pieces.get(id)[1]];
    const ghost = svg("g", { class: "ghost" }, art(look.art));
    const lifted = actions.length ? this.act(actions) : Promise.resolve();
    const joins = attackers.map((each) => `join ${each}`);
    const attack = (target) => options.plainly(target)?.actions.concat(joins) ?? [];
    stage.open(null, false);
    byId("pointer").after(ghost);
    return {
      move: (point) => {
        ghost.setAttribute("transform", `translate(${point.x} ${point.y})`);
        if (joins.length) this.preview(attack(hexAt(point)), hexAt(point));
        else current()?.point(hexAt(point), false);
      },
      drop: async (point) => {
        const target = hexAt(point);
        await lifted;
        ghost.remove();
        if (!target || target === hex || current()?.status.question.kind === "mover") return;
        if (joins.length && options.plainly(target)) this.act(attack(target));
        else current()?.point(target, true, { follows: actions.length > 0 });
      },
    };
  }
}

/** `1 for clear, 1 for clear, 2 for woods` as `2 × 1 for clear, 2 for woods`. */
function abridged(steps) {
  const count = (step) => steps.filter((each) => each === step).length;
  return [...new Set(steps)]
    .map((step) => (count(step) > 1 ? `${count(step)} × ${step}` : step))
    .join(", ");
}
