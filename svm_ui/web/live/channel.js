/**
 * The browser's end of svm_ui/live/channel.py. One message is in flight at a time, and an
 * operation stays in the outbox until Python acknowledges it, so none is ever lost.
 */

const RESEND_MS = 2000;

/** @typedef {{type: string, [field: string]: any}} Op */

export class Channel {
  #client = Math.random().toString(36).slice(2);
  /** @type {(Op & {n: number})[]} */ #outbox = [];
  /** @type {Record<string, string>} */ #have = {};
  /** @type {(mail: object) => void} */ #post = () => {};
  #lastNumber = 0;
  #lastPosted = 0;
  #acknowledged = 0;
  #attempt = 0;
  #resendTimer = 0;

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
    if (this.#acknowledged >= this.#lastPosted) this.#flush();
  }

  /** After a remount, whatever was in flight is gone, and Python's idea of `have` with it. */
  reconnect() {
    this.#lastPosted = 0;
    this.send({ type: "hello" });
  }

  /**
   * Take a reply, and return the parts that are new.
   * @param {Uint8Array} bytes @param {(mail: object) => void} post
   */
  receive(bytes, post) {
    this.#post = post;
    const reply = decodeArrays(JSON.parse(new TextDecoder().decode(bytes)));
    /** @type {Record<string, any>} */
    const changed = {};
    for (const [name, { digest, value }] of Object.entries(reply.parts)) {
      if (this.#have[name] !== digest) changed[name] = value;
      this.#have[name] = digest;
    }
    if (reply.client === this.#client && reply.ack > this.#acknowledged) {
      this.#acknowledged = reply.ack;
      this.#outbox = this.#outbox.filter((op) => op.n > reply.ack);
      if (reply.ack >= this.#lastPosted) this.#flush();
    }
    return changed;
  }

  #flush() {
    clearTimeout(this.#resendTimer);
    if (this.isIdle) return;
    this.#lastPosted = this.#lastNumber;
    // Streamlit ignores a value that has not changed, so every attempt differs.
    const [client, attempt] = [this.#client, ++this.#attempt];
    this.#post({ client, attempt, ops: [...this.#outbox], have: { ...this.#have } });
    this.#resendTimer = setTimeout(() => this.#flush(), RESEND_MS);
  }
}

/** Turn each {dtype, bdata} into a typed array, in place. @param {any} value @returns {any} */
function decodeArrays(value) {
  if (value === null || typeof value !== "object") return value;
  if (value.bdata === undefined) {
    for (const key in value) value[key] = decodeArrays(value[key]);
    return value;
  }
  const text = atob(value.bdata);
  const bytes = new Uint8Array(text.length);
  for (let k = 0; k < text.length; k++) bytes[k] = text.charCodeAt(k);
  return value.dtype === "u1" ? bytes : new Float32Array(bytes.buffer);
}
