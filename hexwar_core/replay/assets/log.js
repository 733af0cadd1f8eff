// The whole log, in a section for each phase. What is still to come is dim.

import { byId, html } from "./dom.js";
import { countUpTo } from "./reel.js";

export class Log {
  /** `onPick` is given a frame's index, and perhaps a combat's number, when a line is clicked. */
  constructor(reel, onPick) {
    this.root = html("div");
    this.lines = [];
    this.marked = [];
    let section = this.root.appendChild(html("section"));
    reel.frames.forEach((frame, index) => {
      for (const [depth, text, number] of frame.log ?? []) {
        const combat = reel.combats[number];
        const [, words, rule] = (depth && text.match(/^(.*)( \([^()]+\))$/s)) || [text, text];
        const kind = `depth${Math.min(depth, 2)}${combat ? " fight" : ""}`;
        if (!depth) section = this.root.appendChild(html("section"));
        const node = section.appendChild(
          html("p", { class: kind }, words, rule && html("small", {}, rule)),
        );
        node.addEventListener("click", () => onPick(combat?.last ?? index, number));
        this.lines.push({ index, node, number });
      }
    });
  }

  show(index, combat) {
    const box = byId("log");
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
    const chosen = fights.length > 1 && fights.find(({ number }) => number === combat);
    const foot = last ? last.node.offsetTop + last.node.offsetHeight : 0;
    box.scrollTop = chosen ? chosen.node.offsetTop - 30 : foot - box.clientHeight * 0.8;
  }
}
