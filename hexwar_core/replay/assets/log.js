// The whole log, in a section for each phase. What is still to come is dim.

import { byId, html } from "./dom.js";
import { countUpTo } from "./reel.js";

export class Log {
  /** `onPick` is given a frame's index, and perhaps a combat's number, when a line is clicked. */
  constructor(reel, onPick) {
    this.reel = reel;
    this.onPick = onPick;
    this.root = html("div", {}, html("section"));
    /** @type {{index: number, node: HTMLElement, number?: number}[]} */
    this.lines = [];
    this.marked = [];
    this.amend(0);
    const keepPlace = () => this.root.isConnected && this.shown && this.show(...this.shown);
    new ResizeObserver(keepPlace).observe(byId("log"));
  }

  /** Keep the lines of so many frames, and take the rest from the reel. */
  amend(kept) {
    const { reel, root, lines } = this;
    while (lines.at(-1)?.index >= kept) {
      const { node } = lines.pop();
      (node.matches(".depth0") ? node.parentElement : node).remove();
    }
    for (let index = kept; index < reel.frames.length; index++) {
      for (const [depth, text, number] of reel.frames[index].log ?? []) {
        const [, words, rule] = (depth && text.match(/^(.*)( \([^()]+\))$/s)) || [text, text];
        const kind = `depth${Math.min(depth, 2)}${number === undefined ? "" : " fight"}`;
        if (!depth) root.append(html("section"));
        const node = html("p", { class: kind }, words, rule && html("small", {}, rule));
        node.addEventListener("click", () =>
          this.onPick(reel.combats[number]?.last ?? index, number),
        );
        lines.push({ index, node: root.lastChild.appendChild(node), number });
      }
    }
  }

  show(index, combat) {
    const box = byId("log");
    this.shown = /** @type {const} */ ([index, combat]);
    if (box.firstChild !== this.root) box.replaceChildren(this.root);
    for (const [node, name] of this.marked) node.classList.remove(name);
    const upTo = (frame) => countUpTo(this.lines, frame, (line) => line.index);
    const last = this.lines[upTo(index) - 1];
    this.root.classList.toggle("unread", !last);
    const fresh = last ? this.lines.slice(upTo(last.index - 1), upTo(index)) : [];
    this.marked = fresh.map(({ node }) => [node, "now"]);
    if (last) this.marked.push([last.node, "last"], [last.node.parentNode, "last"]);
    for (const [node, name] of this.marked) node.classList.add(name);
    // Where one moment has many combats, the log keeps to the one in the panel.
    const fights = fresh.filter(({ number }) => number !== undefined);
    const chosen =
      fights.length > 1 &&
      !this.reel.tables.result.size &&
      fights.find(({ number }) => number === combat);
    const foot = last ? last.node.offsetTop + last.node.offsetHeight : 0;
    box.scrollTop = chosen ? chosen.node.offsetTop - 30 : foot - box.clientHeight * 0.8;
  }
}
