// The line to the server. A request is kept until it is answered, even if the page is reloaded.

import { byId } from "../../replay/assets/dom.js";

const NO_SUCH_SEAT = 4001;
const LONGEST_SILENCE = 25_000;
const LONGEST_PAUSE = 5000;

const token = location.hash.slice(1);

/** What this tab remembers of its game. */
export const memory = {
  get: (name) => JSON.parse(sessionStorage.getItem(`${token} ${name}`)),
  set: (name, value) => sessionStorage.setItem(`${token} ${name}`, JSON.stringify(value ?? null)),
};

const newSocket = () => new WebSocket(new URL("seat", location.href).href.replace(/^http/, "ws"));

function warn(text) {
  byId("offline").hidden = false;
  byId("offline").textContent = text;
  document.body.classList.add("busy");
}

/** Once the server answers again, the page starts afresh from its record. */
function reconnect(pause = 250) {
  warn("The connection is lost. The game is saved, and goes on when the server is back.");
  setTimeout(() => {
    const probe = newSocket();
    probe.onopen = () => location.reload();
    probe.onclose = () => reconnect(Math.min(pause * 2, LONGEST_PAUSE));
  }, pause);
}

export class Link {
  /** @type {Map<string, (message: Message) => void>} */
  waiting = new Map();
  socket = newSocket();

  /** @param {(message: Message) => void} onMessage */
  constructor(onMessage) {
    const { socket } = this;
    socket.onopen = () => {
      socket.send(JSON.stringify({ token }));
      this.sit(memory.get("side"));
      if (memory.get("unanswered")) this.order(memory.get("unanswered"));
    };
    socket.onmessage = ({ data }) => {
      /** @type {Message} */
      const message = JSON.parse(data);
      clearTimeout(this.silence);
      this.silence = setTimeout(() => this.lose(), LONGEST_SILENCE);
      if (message.status) onMessage(message);
      this.waiting.get(message.reply)?.(message);
      this.waiting.delete(message.reply);
    };
    socket.onclose = ({ code }) => this.lose(code);
    addEventListener("hashchange", () => location.reload());
  }

  lose(code) {
    this.socket.onclose = null;
    clearTimeout(this.silence);
    if (code === NO_SUCH_SEAT) warn("This link has no seat at this game. Ask the host for yours.");
    else reconnect();
  }

  sit(side) {
    memory.set("side", side);
    this.socket.send(JSON.stringify({ type: "sit", side }));
  }

  /** @returns {Promise<Message>} */
  ask(request) {
    const id = request.id ?? crypto.getRandomValues(new Uint32Array(3)).join("-");
    if (request.type !== "preview") memory.set("unanswered", { ...request, id });
    if (this.socket.readyState === WebSocket.OPEN) {
      this.socket.send(JSON.stringify({ ...request, id }));
    }
    return new Promise((resolve) => this.waiting.set(id, resolve));
  }

  /** A request that may change the game. The controls are locked until it is answered. */
  async order(request) {
    document.body.classList.add("busy");
    const message = await this.ask(request);
    memory.set("unanswered", null);
    document.body.classList.remove("busy");
    return message;
  }

  get isBusy() {
    return document.body.classList.contains("busy");
  }
}
