/** A widget's passing messages: why an action was refused, and that a reply is late. */

import { find, findAll, setText } from "./dom.js";

const STATUS_AFTER_MS = 400;
const REFUSAL_MS = 5000;
const READING_MS = 60; // For each character.
/** For markup that has no place of its own for a refusal. */
const FLOATING = '<p class="floating" data-refusal role="alert"></p>';

export class Notices {
  #status = Object.assign(document.createElement("p"), { className: "connection" });
  #statusTimer = 0;
  #refusalTimer = 0;
  #root;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
  }

  /** Only a wait long enough to notice needs a word. @param {string | undefined} text */
  showStatus(text) {
    clearTimeout(this.#statusTimer);
    if (!text) return this.#status.remove();
    const show = () => this.#root.append(Object.assign(this.#status, { textContent: text }));
    this.#statusTimer = setTimeout(show, STATUS_AFTER_MS);
  }

  /** @param {{text: string, fault: string} | null} refusal See `Refusal` in widget.py. */
  showRefusal(refusal) {
    if (refusal?.fault) reportError(new Error(refusal.fault));
    const text = refusal?.text ?? "";
    this.#say(text);
    clearTimeout(this.#refusalTimer);
    this.#refusalTimer = setTimeout(() => this.#say(""), REFUSAL_MS + READING_MS * text.length);
  }

  /** @param {string} text */
  #say(text) {
    if (text && !find(this.#root, "[data-refusal]")) this.#root.insertAdjacentHTML("beforeend", FLOATING);
    for (const notice of findAll(this.#root, "[data-refusal]")) setText(notice, text);
  }
}
