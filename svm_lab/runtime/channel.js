/**
 * The browser's end of svm_lab/runtime/channel.py. One message is in flight at a time, and an
 * operation stays in the outbox until Python acknowledges it, so none is ever lost.
 */

import { bytesOf } from "./files.js";

const RETRY_MS = 1000;
const UNKNOWN_TOKEN = 4001;

/** @typedef {{type: string, [field: string]: any}} Op */

export class Channel {
  /** @type {(changed: Record<string, any>) => void} */ onReply = () => {};
  /** @type {(status: "ready" | "busy" | "offline") => void} */ onStatus = () => {};
  /** The server has restarted, and needs a run of the page to make a new session. */
  onForgotten = () => {};

  /** @type {(Op & {n: number})[]} */ #outbox = [];
  /** @type {Record<string, string>} */ #have = {};
  /** @type {WebSocket | null} */ #socket = null;
  /** @type {string | null} */ #memento = null;
  /** @type {Map<number, () => void>} */ #onAcknowledged = new Map();
  #token = "";
  #tokenInFlight = "";
  #lastNumber = 0;
  #isInFlight = false;

  get isIdle() {
    return this.#outbox.length === 0;
  }

  /** @param {string} type */
  isWaitingFor(type) {
    return this.#outbox.some((op) => op.type === type);
  }

  /** @param {Op} op */
  send(op) {
    this.#outbox.push({ ...op, n: ++this.#lastNumber });
    this.#flush();
  }

  /** Send, and wait until Python has applied it. @param {Op} op @returns {Promise<void>} */
  deliver(op) {
    this.send(op);
    return new Promise((resolve) => this.#onAcknowledged.set(this.#lastNumber, resolve));
  }

  /**
   * Ask for what is new. A new token means a new session, which takes up from the memento.
   * @param {string} token @param {string | null} memento
   */
  greet(token, memento) {
    if (token !== this.#token) this.#memento = memento;
    this.#token = token;
    if (!this.#socket) this.#open();
    this.send({ type: "hello" });
  }

  #open() {
    const url = new URL("live-widgets", document.baseURI);
    url.protocol = url.protocol.replace("http", "ws");
    const socket = (this.#socket = new WebSocket(url));
    socket.onopen = () => this.#flush();
    socket.onmessage = ({ data }) => this.#receive(decodeArrays(JSON.parse(data)));
    socket.onclose = ({ code }) => {
      if (code === UNKNOWN_TOKEN) this.onForgotten();
      this.#isInFlight = false;
      this.onStatus("offline");
      if (this.isIdle) this.send({ type: "hello" });
      setTimeout(() => this.#open(), RETRY_MS);
    };
  }

  #flush() {
    if (this.#isInFlight || this.isIdle || this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#isInFlight = true;
    this.#tokenInFlight = this.#token;
    this.onStatus("busy");
    const mail = { token: this.#token, memento: this.#memento, ops: this.#outbox, have: this.#have };
    this.#socket.send(JSON.stringify(mail));
  }

  /** @param {{ack: number, parts: Record<string, {digest: string, value: any}>}} reply */
  #receive({ ack, parts }) {
    /** @type {Record<string, any>} */
    const changed = {};
    for (const [name, part] of Object.entries(parts)) {
      [this.#have[name], changed[name]] = [part.digest, part.value];
    }
    this.#outbox = this.#outbox.filter((op) => op.n > ack);
    for (const [n, resolve] of this.#onAcknowledged) {
      if (n <= ack && this.#onAcknowledged.delete(n)) resolve();
    }
    this.#isInFlight = false;
    if (this.#tokenInFlight === this.#token) this.#memento = null;
    this.onStatus("ready");
    this.#flush();
    this.onReply(changed);
  }
}

/** Turn each {dtype, bdata} into a typed array, in place. @param {any} value @returns {any} */
export function decodeArrays(value) {
  if (value === null || typeof value !== "object") return value;
  if (value.bdata === undefined) {
    for (const key in value) value[key] = decodeArrays(value[key]);
    return value;
  }
  const bytes = bytesOf(value.bdata);
  return value.dtype === "u1" ? bytes : new Float32Array(bytes.buffer);
}
