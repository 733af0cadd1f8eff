// The page's data, and ways to make elements. Text only ever enters the page as text nodes.

export const byId = (id) => document.getElementById(id);
export const game = JSON.parse(byId("data").textContent);
export const sides = new Map(game.sides.map((side, seat) => [side.id, { ...side, seat }]));
export const hexes = new Map(
  game.hexes.map(([label, x, y, terrain, name]) => [label, { label, x, y, terrain, name }]),
);
export const REFEREE = "@";
export const calm = matchMedia("(prefers-reduced-motion: reduce)");

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.filter((child) => child));
  return node;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS(byId("world").namespaceURI, tag), attributes, children);

export const art = (number, attributes = {}) =>
  number ? svg("use", { href: `#a${number}`, ...attributes }) : null;

export const sideName = (id) => sides.get(id)?.name ?? id;
export const spoken = (name) => name.replaceAll("_", " ");

export function tinted(node, side) {
  node.style.setProperty("--side", sides.get(side)?.colour ?? "#888888");
  node.style.setProperty("--on-side", sides.get(side)?.ink ?? "#111111");
  return node;
}

export function describe(look) {
  const steps = look.steps && look.steps < look.of ? `${look.steps} of ${look.of} steps` : "";
  return [look.values === "?" ? "" : look.values, steps, ...look.markers]
    .filter(Boolean)
    .join(", ");
}

/** One counter, away from the map. */
export function chip(look) {
  const title = svg("title", {}, `${look.name} ${describe(look)}`);
  const box = { class: "chip", viewBox: "-20 -20 42 40", role: "img" };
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
