/** Keeps a widget's state in the address's fragment, which no server or proxy ever sees. */

const WRITE_AFTER_MS = 250; // Browsers limit how often history may change.

export class Address {
  #published = "";
  #timer = 0;
  #root;
  #visit;

  /** @param {HTMLElement} root @param {(fragment: string) => void} visit */
  constructor(root, visit) {
    this.#root = root;
    this.#visit = visit;
    addEventListener("hashchange", () => this.read());
  }

  /** Report a fragment that did not come from us. Streamlit drops ours on a change of page. */
  read() {
    const fragment = location.hash.slice(1);
    if (!this.#root.isConnected) return;
    if (fragment && fragment !== this.#written) this.#visit((this.#written = fragment));
    else this.publish(this.#published);
  }

  #written = "";

  /** @param {string} fragment */
  publish(fragment) {
    this.#published = fragment;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#write(), WRITE_AFTER_MS);
  }

  #write() {
    if (!this.#root.isConnected) return;
    const url = new URL(location.href);
    url.hash = this.#written = this.#published;
    if (url.href !== location.href) history.replaceState(history.state, "", url);
  }
}
