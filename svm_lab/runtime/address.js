/** Keeps a widget's state in the address's fragment, which no server or proxy ever sees. */

const WRITE_AFTER_MS = 250; // Browsers limit how often history may change.
const LAST_WRITTEN = "svm-lab address";

export class Address {
  /** @type {string | null} */ #published = null;
  #timer = 0;
  #root;
  #visit;

  /** @param {HTMLElement} root @param {(fragment: string) => void} visit */
  constructor(root, visit) {
    this.#root = root;
    this.#visit = visit;
    addEventListener("hashchange", () => this.read());
  }

  /**
   * Report a fragment that someone else made. Our own is no news: after a reload, the tab's
   * memento is at least as fresh. Streamlit drops it on a change of page, so write it again.
   */
  read() {
    if (!this.#root.isConnected) return;
    const fragment = location.hash.slice(1);
    if (fragment && fragment !== sessionStorage.getItem(LAST_WRITTEN)) {
      sessionStorage.setItem(LAST_WRITTEN, fragment);
      this.#visit(fragment);
    } else if (this.#published !== null) this.publish(this.#published);
  }

  /** @param {string} fragment */
  publish(fragment) {
    this.#published = fragment;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#write(fragment), WRITE_AFTER_MS);
  }

  /** @param {string} fragment */
  #write(fragment) {
    if (!this.#root.isConnected) return;
    const url = Object.assign(new URL(location.href), { hash: fragment });
    sessionStorage.setItem(LAST_WRITTEN, fragment);
    if (url.href !== location.href) history.replaceState(history.state, "", url);
  }
}
