/** Files to and from Python, in pieces and with progress. Its other half is transfers.py. */

import { findAll } from "./dom.js";
import { base64Of, bytesOf, save } from "./files.js";

const PIECE_BYTES = 2 ** 19;

export class Transfers {
  #bar = Object.assign(document.createElement("p"), { className: "floating transfer", role: "status" });
  /** @type {File | null} */ #uploading = null;
  /** @type {BlobPart[]} */ #pieces = [];
  #channel;

  /** @param {import("./channel.js").Channel} channel */
  constructor(channel) {
    this.#channel = channel;
  }

  get isShown() {
    return this.#bar.hasChildNodes();
  }

  /** @param {HTMLElement} root */
  connect(root) {
    root.append(this.#bar);
    for (const button of findAll(root, "[data-replaces-upload]")) {
      button.addEventListener("click", () => this.#uploading && this.#cancel());
    }
    for (const input of findAll(root, "[data-upload]")) {
      input.onchange = async () => {
        const [file] = input.files;
        input.value = ""; // So that the same file, once mended, can be chosen again.
        if (file) await this.#upload(file, input.dataset);
      };
    }
  }

  /** A later upload, or Cancel, ends this one. @param {File} file @param {Record<string, string>} settings */
  async #upload(file, { upload: type, limit, cancel }) {
    const { name, size } = (this.#uploading = file);
    // Of a file that is too large, Python needs only the size to refuse it.
    const end = size > Number(limit) ? 0 : size;
    this.#bar.replaceChildren();
    const progress = end > PIECE_BYTES ? this.#show(name, size, cancel) : null;
    for (let offset = 0, isLast = false; !isLast; offset += PIECE_BYTES) {
      // If the file can no longer be read, Python finds the piece short and says so.
      const content = await base64Of(file.slice(offset, Math.min(offset + PIECE_BYTES, end))).catch(() => "");
      if (this.#uploading !== file) return;
      isLast = offset + PIECE_BYTES >= end;
      await this.#channel.deliver({ type: isLast ? type : "piece", file: { name, size, offset, content } });
      if (progress) progress.value = offset + PIECE_BYTES;
    }
    if (this.#uploading === file) this.#end();
  }

  #end() {
    this.#uploading = null;
    this.#bar.replaceChildren();
  }

  #cancel() {
    this.#end();
    // An empty file replaces the pieces that were sent.
    this.#channel.send({ type: "piece", file: { name: "", size: 0, offset: 0, content: "" } });
  }

  /** @param {{number: number, name: string, offset: number, size: number, content: string}} piece */
  receive({ number, name, offset, size, content }) {
    const bytes = bytesOf(content);
    this.#pieces = [...(offset ? this.#pieces : []), bytes];
    this.#channel.send({ type: "downloaded", number });
    if (offset + bytes.length < size) return void (this.#show(name, size).value = offset + bytes.length);
    if (offset) this.#bar.replaceChildren();
    save(name, ...this.#pieces.splice(0));
  }

  /** @param {string} name @param {number} max @param {string} [cancel] The label of a button. */
  #show(name, max, cancel) {
    const make = (/** @type {string} */ tag, /** @type {object} */ fields) =>
      /** @type {any} */ (Object.assign(document.createElement(tag), fields));
    const progress = make("progress", { max, value: 0, ariaLabel: name });
    this.#bar.replaceChildren(make("span", { textContent: name }), progress);
    if (cancel) this.#bar.append(make("button", { textContent: cancel, onclick: () => this.#cancel() }));
    return progress;
  }
}
