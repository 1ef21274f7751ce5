/** Keyboard shortcuts, wherever the focused control does not need the key itself. */

import { building } from "../../runtime/dom.js";
import { MOVES } from "./playback-bar.js";

/** @type {Record<string, string>} */
const PLAYBACK = {
  " ": "toggle",
  ArrowLeft: "back",
  ArrowRight: "forward",
  Home: "start",
  End: "end",
};

/** What a presenter's clicker sends. @type {Record<string, string>} */
const CLICKER = { PageUp: "back", PageDown: "forward" };

const TAKES_TEXT = "input[type=text], textarea, [contenteditable], [data-testid=stDataFrame] *";
const TAKES_SPACE = "button, summary, select, a, input[type=checkbox], [role^=menu] *";
const TAKES_ARROWS = "select, input[type=radio], input[type=range]:not([data-scrubber]), [role^=menu] *";

/**
 * @param {HTMLElement} root @param {import("./player.js").Player | null} player
 * @param {(op: {type: string}) => void} edit
 */
export function listenToKeys(root, player, edit) {
  const options = { ...building };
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
    // A slider's field holds a number, which has no use for a space.
    const isTyping = target.matches(TAKES_TEXT) && !(event.key === " " && target.closest(".slider"));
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
    const move = (!isTaken && PLAYBACK[key]) || (root.querySelector(".presenting") && CLICKER[key]);
    return player && move && (() => MOVES[move](player));
  }

  document.addEventListener("keydown", onKey, options);
}
