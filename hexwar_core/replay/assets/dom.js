// The page's data, and ways to make elements. Text only ever enters the page as text nodes.

export const byId = (/** @type {string} */ id) => document.getElementById(id);
export const field = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));
/** @type {Game} */
export const game = { looks: [], art: [], ...JSON.parse(byId("data").textContent) };
export const sides = new Map(game.sides.map((side, seat) => [side.id, { ...side, seat }]));
/** @type {Map<string, Hex>} */
export const hexes = new Map(
  game.hexes.map(([label, x, y, terrain, name]) => [label, { label, x, y, terrain, name }]),
);
export const REFEREE = "@";
export const calm = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== null) node.setAttribute(name, String(value));
  }
  node.append(.../** @type {(Node | string)[]} */ (children.filter((child) => child)));
  return node;
}

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => HTMLElement} */
export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

let drawings = 0;

/** Take in the next drawings, which Python made and escaped. @param {string[]} more */
export function addArt(more) {
  const groups = more.map((drawing) => `<g id="a${drawings++}">${drawing}</g>`);
  byId("art").insertAdjacentHTML("beforeend", groups.join(""));
}

export const art = (/** @type {number} */ number) =>
  number ? svg("use", { href: `#a${number}` }) : null;

/** The outlines of some hexes, as one shape. @param {string} kind @param {Point[]} places */
export function outlines(kind, places) {
  const corners = game.outline.match(/-?[\d.]+ -?[\d.]+/g).map((xy) => xy.split(" ").map(Number));
  const around = ({ x, y }) => `M${corners.map(([dx, dy]) => [x + dx, y + dy]).join("L")}Z`;
  return svg("path", { class: kind, d: places.map(around).join("") });
}

export const isOn = (id) => byId(id).getAttribute("aria-pressed") === "true";
export const turnOn = (id, on) => byId(id).setAttribute("aria-pressed", on);

export const sideName = (id) => sides.get(id)?.name ?? id;
export const spoken = (name) => name.replaceAll("_", " ");

export function tinted(node, side) {
  node.style.setProperty("--side", sides.get(side)?.colour ?? "#888888");
  node.style.setProperty("--on-side", sides.get(side)?.ink ?? "#111111");
  return node;
}

/** @param {Look} look */
export function describe(look) {
  const steps = look.steps && look.steps < look.of ? `${look.steps} of ${look.of} steps` : "";
  return [look.values === "?" ? "" : look.about, steps, ...look.markers].filter(Boolean).join(", ");
}

/** One counter, away from the map. @param {Look} look */
export function chip(look) {
  const title = svg("title", {}, `${look.name} ${describe(look)}`);
  const box = { class: "chip", viewBox: "-22 -21 45 43", role: "img" };
  return svg("svg", box, title, art(look.art), art(look.marks));
}

/** A function that calls `draw` only when its arguments differ from the last time. */
export function whenChanged(draw) {
  let last;
  return (...values) => {
    const now = JSON.stringify(values);
    if (now !== last) draw(...values);
    last = now;
  };
}
