// One viewer's game: its frames, the places to stop among them, and the tables at any one.

const TABLES = ["pieces", "backs", "hexes", "hands", "status", "score", "losses", "clock"];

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
  constructor({ frames, combats }) {
    this.frames = frames;
    this.combats = combats;
    const where = (test) => [...frames.keys()].filter((index) => test(frames[index]));
    this.stops = {
      action: [...frames.keys()],
      shown: where((frame) => frame.log || frame.set?.pieces || frame.set?.backs),
      phase: where((frame) => frame.set?.clock),
      turn: where((frame) => frame.set?.clock?.turn !== undefined),
    };
    this.rewind();
  }

  rewind() {
    this.index = -1;
    this.tables = Object.fromEntries(TABLES.map((name) => [name, new Map()]));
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
