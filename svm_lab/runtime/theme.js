/** Chooses between the light and dark halves of palette.py. It fires "change" when it switches. */

export class Theme extends EventTarget {
  /** @type {Record<string, string>} */ colours = {};
  #root;

  /** @param {HTMLElement} root */
  constructor(root) {
    super();
    this.#root = root;
  }

  /** @param {Record<string, [string, string]>} palette */
  apply(palette) {
    const isDark = getComputedStyle(this.#root).colorScheme === "dark";
    const name = isDark ? "dark" : "light";
    if (this.#root.dataset.theme === name) return;
    this.#root.dataset.theme = name;
    for (const [colour, [light, dark]] of Object.entries(palette)) {
      this.colours[colour] = isDark ? dark : light;
      this.#root.style.setProperty(`--${colour}`, this.colours[colour]);
    }
    this.dispatchEvent(new Event("change"));
  }

  /** A copy of a figure with each "$name" replaced by its colour. @param {any} value @returns {any} */
  coloured(value) {
    if (typeof value === "string") return (value[0] === "$" && this.colours[value.slice(1)]) || value;
    // Plotly's `animate` would walk a typed array key by key.
    if (value instanceof Float32Array) return Array.from(value);
    if (Array.isArray(value)) return value.map((item) => this.coloured(item));
    if (value?.constructor !== Object) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.coloured(item)]));
  }
}
