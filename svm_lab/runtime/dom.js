/** Small helpers for the markup that Python renders. */

/** @param {ParentNode} root @param {string} selector @returns {any} */
export const find = (root, selector) => root.querySelector(selector);

/** @param {ParentNode} root @param {string} selector @returns {any[]} */
export const findAll = (root, selector) => [...root.querySelectorAll(selector)];

/** What lies in another [data-part] is that part's own. @param {Element} root @param {string} selector */
export function findOwn(root, selector) {
  const part = root.closest("[data-part]");
  return findAll(root, selector).filter((found) => found.closest("[data-part]") === part);
}

/** Write only a change, since any write costs a layout. @param {Node} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @type {WeakMap<Element, string>} */
const htmlShown = new WeakMap();

/**
 * Fill each [data-text] and [data-html], and show each [data-when] whose flag is set.
 * @param {Element} root
 * @param {{text?: Record<string, string>, html?: Record<string, string>, flags?: string[]}} content
 */
export function fill(root, { text = {}, html = {}, flags = [] }) {
  for (const slot of findOwn(root, "[data-html]")) {
    const markup = html[slot.dataset.html] ?? "";
    if (htmlShown.get(slot) !== markup) htmlShown.set(slot, (slot.innerHTML = markup));
  }
  for (const slot of findOwn(root, "[data-text]")) setText(slot, text[slot.dataset.text] ?? "");
  for (const part of findOwn(root, "[data-when]")) {
    part.toggleAttribute("hidden", !flags.includes(part.dataset.when));
  }
}

let gestures = 0;

/** A new name under which actions are undone together. */
export const newGesture = () => `${performance.timeOrigin}-${++gestures}`;

/**
 * Wrap slow painting, so that values which come faster than it give way to the newest.
 * @template T @param {(value: T) => Promise<unknown>} paint @returns {(value: T) => void}
 */
export function newestOnly(paint) {
  /** @type {T[]} */
  let waiting = [];
  let isPainting = false;
  return async (value) => {
    waiting = [value];
    if (isPainting) return;
    isPainting = true;
    try {
      while (waiting.length) await paint(waiting.splice(0)[0]);
    } finally {
      isPainting = false;
    }
  };
}
