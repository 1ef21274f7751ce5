/**
 * The browser's end of channel.py. One request is under way at a time, and an action stays in the
 * outbox until Python acknowledges it, so none is ever lost.
 */

import { bytesOf } from "./files.js";

const RETRY_MS = 1000;

/**
 * @typedef {{type: string, [argument: string]: any}} Action
 * @typedef {(action: Action) => void} Send
 * @typedef {"ready" | "busy" | "offline"} Status
 *
 * @typedef {{actions: [number, Action][], have: Record<string, string>, saved: string | null}} Request
 * @typedef {{ack: number, parts: Record<string, {digest: string, value: any}>}} Reply
 *
 * @typedef {(request: Request) => Promise<string>} Transport Gives the reply's JSON, or fails.
 * @typedef {{load: () => string | null, save: (state: string) => void}} Storage
 */

export class Channel {
  /** @type {(changed: Record<string, any>) => void} */ onReply = () => {};
  /** @type {(status: Status) => void} */ onStatus = () => {};

  /** @type {[number, Action][]} */ #outbox = [];
  /** @type {Record<string, string>} */ #have = {};
  /** @type {Map<number, () => void>} */ #onAcknowledged = new Map();
  #lastNumber = 0;
  #lastRefresh = 0;
  #isUnderWay = false;
  #transport;
  #storage;

  /** @param {Transport} transport @param {Storage} storage */
  constructor(transport, storage) {
    this.#transport = transport;
    this.#storage = storage;
  }

  get isIdle() {
    return this.#outbox.length === 0;
  }

  /** @param {string} type */
  isWaitingFor(type) {
    return this.#outbox.some(([, action]) => action.type === type);
  }

  /** @param {Action} action */
  send(action) {
    this.#outbox.push([++this.#lastNumber, action]);
    this.#flush();
  }

  /** Send, and wait until Python has carried it out. @param {Action} action @returns {Promise<void>} */
  deliver(action) {
    this.send(action);
    return new Promise((resolve) => this.#onAcknowledged.set(this.#lastNumber, resolve));
  }

  /** Ask what is new. The Python side may have been made anew, so the saved state goes along. */
  refresh() {
    this.#lastRefresh = this.#lastNumber + 1;
    this.send({ type: "refresh" });
  }

  async #flush() {
    if (this.#isUnderWay || this.isIdle) return;
    this.#isUnderWay = true;
    this.onStatus("busy");
    const reply = await this.#askUntilAnswered();
    this.#isUnderWay = false;
    this.#receive(decodeArrays(JSON.parse(reply)));
  }

  async #askUntilAnswered() {
    for (;;) {
      const saved = this.#outbox[0][0] <= this.#lastRefresh ? this.#storage.load() : null;
      try {
        return await this.#transport({ actions: [...this.#outbox], have: this.#have, saved });
      } catch {
        this.onStatus("offline");
        await new Promise((resume) => setTimeout(resume, RETRY_MS));
      }
    }
  }

  /** @param {Reply} reply */
  #receive({ ack, parts }) {
    /** @type {Record<string, any>} */
    const changed = {};
    for (const [name, part] of Object.entries(parts)) {
      [this.#have[name], changed[name]] = [part.digest, part.value];
    }
    this.#outbox = this.#outbox.filter(([number]) => number > ack);
    for (const [number, resolve] of this.#onAcknowledged) {
      if (number <= ack && this.#onAcknowledged.delete(number)) resolve();
    }
    this.onStatus("ready");
    this.#flush(); // First, so that Python works while we paint.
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
