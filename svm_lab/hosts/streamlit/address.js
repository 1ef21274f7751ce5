/** Keeps a widget's state in the address's fragment, which no server or proxy ever sees. */

const WRITE_AFTER_MS = 250; // Browsers limit how often history may change.
const LAST_WRITTEN = "svm-lab address";
const WRITTEN_BEFORE = "svm-lab earlier address";

export class Address {
  /** @type {string | null} */ #published = null;
  #timer = 0;
  #root;
  #visit;

  /** @param {HTMLElement} root @param {(fragment: string) => void} visit */
  constructor(root, visit) {
    this.#root = root;
    this.#visit = visit;
    forgetWriteDuringReload();
    addEventListener("hashchange", () => this.read());
  }

  /** A page has one address, which belongs to its first widget. */
  get #isOurs() {
    return document.querySelector(".live") === this.#root;
  }

  /**
   * Report a fragment that someone else made. Our own is no news: after a reload, the tab's
   * saved state is at least as fresh. Streamlit drops it on a change of page, so write it again.
   */
  read() {
    if (!this.#isOurs) return;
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
    if (!this.#isOurs) return;
    const url = Object.assign(new URL(location.href), { hash: fragment });
    sessionStorage.setItem(WRITTEN_BEFORE, location.hash.slice(1));
    sessionStorage.setItem(LAST_WRITTEN, fragment);
    if (url.href !== location.href) history.replaceState(history.state, "", url);
  }
}

/** A reload keeps the address that it began with, which would then pass for a link to an older scene. */
function forgetWriteDuringReload() {
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const fragment = location.hash.slice(1);
  if (load?.type === "reload" && fragment === sessionStorage.getItem(WRITTEN_BEFORE)) {
    sessionStorage.setItem(LAST_WRITTEN, fragment);
  }
}
