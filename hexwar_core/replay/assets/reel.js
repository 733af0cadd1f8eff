// One viewer's game: its frames, the places to stop among them, and the tables at any one.

import { game, hexes } from "./dom.js";

const TABLES = "pieces backs hexes hands cards status score losses clock result".split(" ");

/** How many of the sorted items have a key of at most `value`. */
export function countUpTo(items, value, key = (item) => item) {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (key(items[middle]) <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class Reel {
  /** @type {Frame[]} */
  frames = [];
  /** @type {Combat[]} */
  combats = [];
  /** @type {Tables} */
  tables;
  index = -1;

  /** @param {{frames: Frame[], combats: Combat[]}} whole */
  constructor({ frames, combats }) {
    this.rewind();
    this.amend(0, frames, 0, combats);
  }

  /** Keep so many frames and so many combats, and go on with these. */
  amend(kept, frames, over, combats) {
    if (kept <= this.index) this.rewind();
    this.frames = [...this.frames.slice(0, kept), ...frames];
    this.combats = [...this.combats.slice(0, over), ...combats];
    /** @param {(frame: Frame) => unknown} test */
    const where = (test) => [...this.frames.keys()].filter((index) => test(this.frames[index]));
    this.stops = {
      action: [...this.frames.keys()],
      shown: where((frame) => frame.log || frame.set?.pieces || frame.set?.backs),
      phase: where((frame) => frame.set?.clock),
      turn: where((frame) => frame.set?.clock?.turn !== undefined),
    };
  }

  rewind() {
    this.index = -1;
    this.tables = /** @type {any} */ (Object.fromEntries(TABLES.map((name) => [name, new Map()])));
  }

  seek(index) {
    if (index < this.index) this.rewind();
    while (this.index < index) {
      this.index += 1;
      for (const [name, patch] of Object.entries(this.frames[this.index].set ?? {})) {
        for (const [key, value] of Object.entries(patch)) {
          if (value === null) this.tables[name].delete(key);
          else this.tables[name].set(key, value);
        }
      }
    }
  }

  /** The hex that a unit is in, or the hex with this label. */
  hexOf(name) {
    return hexes.get(this.tables.pieces.get(name)?.[0] ?? name);
  }

  /** Words with each unit's id put as its name. */
  named(text) {
    const nameOf = (word) => game.looks[this.tables.pieces.get(word)?.[1]]?.name ?? word;
    return text.replace(/[^\s,;]*[a-z][^\s,;]*/gi, nameOf);
  }

  /** The last frame at or before a moment. */
  indexAt(moment) {
    return Math.max(0, countUpTo(this.frames, moment, (frame) => frame.n) - 1);
  }

  /** The next stop of a kind, forward or back; past the last of them, the reel's end. */
  step(kind, direction) {
    const stops = this.stops[kind];
    return direction > 0
      ? (stops[countUpTo(stops, this.index)] ?? this.frames.length - 1)
      : (stops[countUpTo(stops, this.index - 1) - 1] ?? 0);
  }

  /** The first frame of the phase so far. As a phase opens, that is the whole of the last one. */
  get trailStart() {
    return Math.min(this.index, this.step("phase", -1) + 1);
  }

  /** The number of the combat to show: the first of the latest frame in the trail to have any. */
  get latestCombat() {
    const begunBy = (index) => countUpTo(this.combats, index, (combat) => combat.frame);
    const latest = this.combats[begunBy(this.index) - 1];
    return latest?.last >= this.trailStart ? begunBy(latest.frame - 1) : undefined;
  }

  /** The combat that is over next after `shown`, or was over last before it. */
  combatBeside(shown, direction) {
    const overBy = (index) => countUpTo(this.combats, index, (combat) => combat.last);
    if (this.combats[shown]?.last === this.index) return shown + direction;
    return direction > 0 ? overBy(this.index) : overBy(this.index - 1) - 1;
  }
}
