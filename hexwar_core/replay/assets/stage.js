// One moment of a reel on the screen, and the ways of looking around it. Both pages have one.

import { showArrows } from "./arrows.js";
import { Board, hexAt, stacksOf } from "./board.js";
import { Camera } from "./camera.js";
import { showCombat } from "./combat.js";
import { byId, field, game, hexes, html, outlines, sideName } from "./dom.js";
import { showPanels } from "./panels.js";
import { listenToPointers } from "./pointers.js";

const OPEN_ENDED = 99;
const PAN = 80;
const NEAR = 42;
const NEXT_HEX = 46;
const ARROWS = { ArrowRight: [1, 0], ArrowLeft: [-1, 0], ArrowDown: [0, 1], ArrowUp: [0, -1] };

/** Keys for the whole page. A control that has the focus keeps those that it uses. */
export function bindKeys(keys) {
  addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const scrolls = /^(Arrow|Page|Home|End)/.test(event.key);
    const own = scrolls ? "#log, #map, [type=radio]" : event.key === " " && "summary, button";
    const isTyping = target.closest("select, textarea, input:not([type=range], [type=radio])");
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    if (!keys[event.key] || isTyping || (own && target.closest(own))) return;
    event.preventDefault();
    keys[event.key](event);
  });
}

/** Names keep their size as the map shrinks, and one that would cover another is left out. */
function letter(scale) {
  const size = Math.min(Math.max(1.05 / scale, 0.75), 3);
  const taken = [];
  byId("names").style.setProperty("--lettering", size.toFixed(2));
  for (const node of byId("names").querySelectorAll(".place")) {
    const { x, y, name } = hexes.get(node.getAttribute("data-hex"));
    const half = (name.length * 2.8 + 4) * size;
    const near = (other) =>
      Math.abs(x - other.x) < half + other.half && Math.abs(y - other.y) < 14 * size;
    const isHidden = size > 1.2 && taken.some(near);
    node.classList.toggle("crowded", isHidden);
    if (!isHidden) taken.push({ x, y, half });
  }
}

export class Stage {
  board = new Board();
  /** @type {Hex} The hex whose card is open. */
  opened = null;
  pinned = false;
  /** Whether a pinned card closes when the pointer goes away from it. */
  isLoose = false;
  /** @type {Hex} */
  cursor = null;
  /** @type {import("./reel.js").Reel} */
  reel = null;

  /**
   * @param {{
   *   onRest?: () => void,
   *   onPoint?: (hex: Hex | null, clicked: boolean) => boolean | void,
   *   onGrab?: (hex: Hex, unit?: string) => Drag | undefined,
   * }} listeners `onPoint` says whether it has dealt with a click.
   */
  constructor(listeners) {
    this.listeners = listeners;
    const camera = new Camera({
      onMove: () => this.opened && this.board.place(this.opened, camera),
      onRest: () => {
        letter(camera.scale);
        listeners.onRest?.();
      },
    });
    this.camera = camera;
    listenToPointers(camera, this);
    const zooms = { closer: () => camera.zoom(1.4), further: () => camera.zoom(1 / 1.4) };
    for (const [id, action] of Object.entries({ ...zooms, whole: () => camera.whole() })) {
      byId(id).addEventListener("click", action);
    }
    bindKeys({ "+": zooms.closer, "=": zooms.closer, "-": zooms.further, 0: () => camera.whole() });
    addEventListener("keydown", (event) => this.press(event), { capture: true });
    byId("result").addEventListener("click", () => byId("result").classList.toggle("aside"));
    byId("find").addEventListener("focus", () => this.listNames());
    byId("find").addEventListener("change", () => this.find(field("find").value));
    // A control that was worked by pointer gives the keys back to the page.
    addEventListener("click", ({ detail, target }) => {
      const control = /** @type {Element} */ (target).closest("button, #log, #views");
      if (detail && control) setTimeout(() => control.matches(":focus-within") && blurAll());
    });
    addEventListener("change", ({ target }) => {
      if (/** @type {Element} */ (target).matches("select:hover")) blurAll();
    });
  }

  /**
   * Show the reel where it stands, and return the points that the moment is about.
   * @param {import("./reel.js").Reel} reel
   * @param {import("./log.js").Log} log
   * @param {{combat?: number, glide?: boolean, ringed?: boolean, isLive?: boolean}} how
   */
  show(reel, log, { combat, glide, ringed, isLive }) {
    const { tables } = reel;
    const stacks = stacksOf(tables);
    this.reel = reel;
    this.board.show(tables, stacks, glide);
    const focus = showArrows(reel, combat, ringed);
    showCombat(reel, combat);
    showPanels(reel, stacks);
    // One decision can run on into the next turn, so a combat on show brings its own clock.
    const fight = !isLive && reel.combats[combat]?.last >= reel.index && reel.combats[combat].when;
    const limit = game.turns[1] < OPEN_ENDED ? ` of ${game.turns[1]}` : "";
    this.turn = fight?.turn ?? tables.clock.get("turn");
    byId("turn").textContent = `Turn ${this.turn}${limit}`;
    byId("phase").textContent = String(fight?.phase ?? tables.clock.get("phase"));
    this.showResult(tables);
    log.show(reel.index, combat);
    if (this.opened) this.open(this.opened, this.pinned);
    return focus;
  }

  /** @param {Tables} tables */
  showResult({ result, score }) {
    const [level = "", winner] = [result.get("level"), result.get("winner")];
    const isNamed = !winner || level.toLowerCase().includes(sideName(winner).toLowerCase());
    const points = [...score].map(([side, value]) => `${sideName(side)} ${value}`);
    byId("result").hidden = !level;
    byId("result").replaceChildren(
      html("b", {}, isNamed ? level : `${sideName(winner)} wins: ${level}`),
      points.join(", "),
    );
  }

  /** @param {Hex} hex @param {boolean} pinned @param {(look?: Look) => Child[]} [menu] */
  open(hex, pinned, menu) {
    this.opened = hex;
    this.isLoose = false;
    this.pinned = Boolean(hex) && pinned;
    byId("stack").classList.toggle("pinned", this.pinned);
    this.board.open(hex, menu);
    if (hex) this.board.place(hex, this.camera);
  }

  /** Pointing at a stack opens it. A click keeps it open, and opens an empty hex too. */
  point(where, clicked) {
    const hex = hexAt(where);
    const { opened } = this;
    const isNear = where && opened && Math.hypot(where.x - opened.x, where.y - opened.y) < NEAR;
    if (this.isLoose && !isNear) this.open(null, false);
    if (this.listeners.onPoint?.(hex, clicked)) return;
    if (clicked) this.open(this.pinned && hex === this.opened ? null : hex, true);
    else if (!this.pinned && hex !== this.opened) {
      this.open(this.board.stacks.has(hex?.label) ? hex : null, false);
    }
  }

  /** @param {Point} where @param {Element} target */
  grab(where, target) {
    const unit = target.closest("#stack li")?.getAttribute("data-unit");
    const hex = unit ? this.opened : hexAt(where);
    return hex ? this.listeners.onGrab?.(hex, unit) : undefined;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { camera } = this;
    const [right, down] = ARROWS[event.key] ?? [];
    const target = /** @type {Element} */ (event.target);
    if (event.key === "Escape" && this.opened) this.open(null, false);
    else if (ARROWS[event.key] && event.shiftKey && !target.closest("input")) {
      camera.pan(right * PAN, down * PAN);
    } else if (target !== camera.frame) return;
    else if (event.key === "Enter" && this.cursor) {
      this.point(this.cursor, true);
      byId("stack").querySelector("button")?.focus();
    } else if (ARROWS[event.key]) {
      const from = this.cursor && camera.sees(this.cursor) ? this.cursor : camera;
      // Where a row zigzags, the cursor goes up and down by turns.
      const lean = Math.round((from.x * right + from.y * down) / 41.57) % 2 ? 1 : -1;
      const x = from.x + right * NEXT_HEX + down * lean;
      this.moveCursor(hexAt({ x, y: from.y + down * NEXT_HEX + right * lean }) ?? this.cursor);
    } else return;
    event.preventDefault();
  }

  moveCursor(hex) {
    if (!hex) return;
    this.cursor = hex;
    byId("found").replaceChildren(outlines("ring", [hex]));
    this.camera.reveal([hex], true);
    this.open(hex, false);
    this.point(hex, false);
  }

  /** Each place's name and each counter's on the map, with its hex. */
  get names() {
    const places = [...hexes.values()].filter((hex) => hex.name).map((hex) => [hex.name, hex]);
    const pieces = [...(this.reel?.tables.pieces.values() ?? [])];
    const units = pieces.map(([place, look]) => [game.looks[look].name, hexes.get(place)]);
    return new Map(/** @type {[string, Hex][]} */ ([...places, ...units]).filter(([, hex]) => hex));
  }

  listNames() {
    const options = [...this.names.keys()].sort().map((value) => html("option", { value }));
    byId("places").replaceChildren(...options);
  }

  find(text) {
    const wanted = text.trim().toLowerCase();
    const names = [...this.names].filter(([name]) => name.toLowerCase().includes(wanted));
    const [, named] = names.sort(([one], [other]) => one.length - other.length)[0] ?? [];
    const hex = wanted && (hexes.get(wanted.toUpperCase()) ?? named);
    if (!hex) return byId("found").replaceChildren();
    this.camera.look(hex.x, hex.y, Math.max(this.camera.scale, 1.2));
    this.moveCursor(hex);
    blurAll();
  }
}

const blurAll = () => /** @type {HTMLElement} */ (document.activeElement).blur();
