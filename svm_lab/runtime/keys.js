/**
 * Decides which widget on a page gets a key: the one that holds the focus. If none does, it is the
 * one that was used last, or else the first. So a lecturer need not click before pressing space.
 */

import { find, findAll } from "./dom.js";

/** @param {HTMLElement} root */
export function takeKeysWhenUsed(root) {
  for (const type of ["pointerdown", "focusin"]) {
    root.addEventListener(type, () => {
      for (const other of findAll(document, ".live")) other.toggleAttribute("data-used-last", other === root);
    });
  }
}

/** @param {HTMLElement} root @param {(event: KeyboardEvent) => void} listener @param {AbortSignal} signal */
export function listenToKeys(root, listener, signal) {
  const onKey = (/** @type {KeyboardEvent} */ event) => {
    const focused = /** @type {Element} */ (event.target).closest(".live");
    const receiver = focused ?? find(document, ".live[data-used-last]") ?? find(document, ".live");
    if (receiver === root) listener(event);
  };
  document.addEventListener("keydown", onKey, { signal });
}
