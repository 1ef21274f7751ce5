/** Chooses between the light and dark halves of svm_lab/runtime/palette.py. */

/** @type {Record<string, string>} */
export const colours = {};

/** Fires "change" when the colours have changed. */
export const theme = new EventTarget();

/** @param {HTMLElement} root @param {Record<string, [string, string]>} palette */
export function applyPalette(root, palette) {
  const half = getComputedStyle(root).colorScheme === "dark" ? 1 : 0;
  if (root.dataset.half === String(half)) return;
  root.dataset.half = String(half);
  for (const [name, pair] of Object.entries(palette)) {
    colours[name] = pair[half];
    root.style.setProperty(`--${name}`, pair[half]);
  }
  theme.dispatchEvent(new Event("change"));
}

/** A copy of a figure with each "$name" replaced by its colour. @param {any} value @returns {any} */
export function coloured(value) {
  if (typeof value === "string") return (value[0] === "$" && colours[value.slice(1)]) || value;
  // Plotly's `animate` would walk a typed array key by key.
  if (value instanceof Float32Array) return Array.from(value);
  if (Array.isArray(value)) return value.map(coloured);
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, coloured(item)]));
}
