/** Keyboard shortcuts, wherever the focused control does not need the key itself. */

import { MOVES } from "./playback-bar.js";

/** @type {Record<string, string>} */
const PLAYBACK = { " ": "toggle", ArrowLeft: "back", ArrowRight: "forward", Home: "start", End: "end" };

const TAKES_TEXT = "input[type=text], textarea, [contenteditable], [data-testid=stDataFrame] *";
const TAKES_SPACE = "button, summary, select, a, input[type=checkbox], [role^=menu] *";
const TAKES_ARROWS = "select, input[type=radio], input[type=range]:not([data-scrubber]), [role^=menu] *";

/**
 * @param {HTMLElement} root @param {import("./player.js").Player} player
 * @param {(op: {type: string}) => void} edit
 * @returns {() => void} Stops listening.
 */
export function listenToKeys(root, player, edit) {
  const listening = new AbortController();
  const options = { signal: listening.signal };
  // A lecturer who has just clicked a button means "play" by space, not "click it again".
  /** @type {Element | null} */
  let clicked = null;
  let isPointing = false;
  root.addEventListener("pointerdown", () => (isPointing = true), options);
  root.addEventListener("focusin", () => (clicked = isPointing ? document.activeElement : null), options);

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    isPointing = false;
    const target = /** @type {Element} */ (event.target);
    // Our own fields hold numbers, which have no use for a space.
    const isTyping = target.matches(TAKES_TEXT) && !(event.key === " " && root.contains(target));
    if (!root.isConnected || event.altKey || isTyping || target.closest("dialog")) return;
    const action = event.ctrlKey || event.metaKey ? historyAction(event) : playbackAction(event);
    if (!action) return;
    event.preventDefault();
    action();
  }

  /** @param {KeyboardEvent} event */
  function historyAction({ key, shiftKey }) {
    const type = { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
    return type && (() => edit({ type }));
  }

  /** @param {KeyboardEvent} event */
  function playbackAction({ key, target }) {
    const element = /** @type {Element} */ (target);
    const isTaken = element !== clicked && element.matches(key === " " ? TAKES_SPACE : TAKES_ARROWS);
    return key in PLAYBACK && !isTaken && (() => MOVES[PLAYBACK[key]](player));
  }

  document.addEventListener("keydown", onKey, options);
  return () => listening.abort();
}
