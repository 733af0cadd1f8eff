// Which part of the map is in the window.

import { byId, calm, game } from "./dom.js";

const CLOSEST = 4;
const LEGIBLE = 0.85;
const COMFORTABLE = 1.3;
const MARGIN = 60;
const INSET = 0.16;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function bounds(points) {
  const xs = points.map((point) => point.x);
  const ys = points.map((point) => point.y);
  const [left, right] = [Math.min(...xs), Math.max(...xs)];
  const [top, bottom] = [Math.min(...ys), Math.max(...ys)];
  return { x: (left + right) / 2, y: (top + bottom) / 2, wide: right - left, high: bottom - top };
}

export class Camera {
  /** `x` and `y` are the point of the map that is in the middle of the window. */
  x = 0;
  y = 0;
  scale = 1;
  frame = byId("map");
  world = byId("world");

  /** @param {{onMove: () => void, onRest: () => void}} listeners */
  constructor({ onMove, onRest }) {
    this.onMove = onMove;
    this.onRest = onRest;
    this.world.style.width = `${game.size[0]}px`;
    this.world.style.height = `${game.size[1]}px`;
    this.measure();
    new ResizeObserver(() => {
      const wasWhole = this.scale === this.fitting(...game.size);
      this.measure();
      if (wasWhole) this.whole();
      else this.look(this.x, this.y, this.scale);
    }).observe(this.frame);
  }

  measure() {
    this.width = this.frame.clientWidth;
    this.height = this.frame.clientHeight;
  }

  fitting(wide, high) {
    return Math.min(this.width / (wide + MARGIN), this.height / (high + MARGIN));
  }

  look(x, y, scale, glide = false) {
    const whole = this.fitting(...game.size);
    this.scale = clamp(scale, Math.min(whole, 1), Math.max(whole, CLOSEST));
    const within = (value, length, window) => {
      const half = Math.min((window / 2 - MARGIN / 2) / this.scale, length / 2);
      return clamp(value, half, length - half);
    };
    this.x = within(x, game.size[0], this.width);
    this.y = within(y, game.size[1], this.height);
    const corner = this.toScreen({ x: 0, y: 0 });
    const { classList, style } = this.world;
    style.transform = `translate(${corner.x}px, ${corner.y}px) scale(${this.scale})`;
    classList.toggle("glide", glide && !calm.matches);
    // The browser slides a picture of the map while it moves, and draws it sharp once it rests.
    classList.add("moving");
    clearTimeout(this.resting);
    this.resting = setTimeout(() => this.rest(), glide ? 400 : 150);
    this.onMove();
  }

  rest() {
    this.world.classList.remove("moving", "glide");
    this.world.classList.toggle("far", this.scale < 0.7);
    this.onRest();
  }

  toScreen({ x, y }) {
    return {
      x: (x - this.x) * this.scale + this.width / 2,
      y: (y - this.y) * this.scale + this.height / 2,
    };
  }

  toMap(event) {
    const { left, top } = this.frame.getBoundingClientRect();
    return {
      x: (event.clientX - left - this.width / 2) / this.scale + this.x,
      y: (event.clientY - top - this.height / 2) / this.scale + this.y,
    };
  }

  pan(right, down) {
    this.look(this.x + right / this.scale, this.y + down / this.scale, this.scale);
  }

  /** @param {number} factor @param {Point} about */
  zoom(factor, about = this) {
    const kept = 1 / clamp(factor, 0, Math.max(1, CLOSEST / this.scale));
    const [x, y] = ["x", "y"].map((axis) => about[axis] + (this[axis] - about[axis]) * kept);
    this.look(x, y, this.scale / kept);
  }

  whole() {
    this.look(game.size[0] / 2, game.size[1] / 2, this.fitting(...game.size));
  }

  /** Start on the whole map if its counters can be read so, and otherwise around these points. */
  open(points) {
    this.measure();
    if (this.fitting(...game.size) >= LEGIBLE || !points.length) this.whole();
    else {
      const middle = (axis) => points.map((p) => p[axis]).sort((a, b) => a - b)[points.length >> 1];
      this.look(middle("x"), middle("y"), clamp(this.width / 600, LEGIBLE, COMFORTABLE));
    }
    this.rest();
  }

  sees(point) {
    const { x, y } = this.toScreen(point);
    const edge = MARGIN / 2;
    return x > edge && x < this.width - edge && y > edge && y < this.height - edge;
  }

  /** Bring points into sight: all of them if they fit, and otherwise the last. */
  reveal(points, glide) {
    if (!points.length) return;
    let box = bounds(points);
    if (this.fitting(box.wide, box.high) < this.scale) box = bounds(points.slice(-1));
    const room = (window, length) => (window - length * this.scale) / 2 - window * INSET;
    const seen =
      Math.abs(box.x - this.x) * this.scale <= room(this.width, box.wide) &&
      Math.abs(box.y - this.y) * this.scale <= room(this.height, box.high);
    if (!seen) this.look(box.x, box.y, this.scale, glide);
  }
}
