/** Keyboard shortcuts, wherever the focused control does not need the key itself. */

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

const TAKES_TEXT = "input[type=text], textarea, [contenteditable]";
const TAKES_SPACE = "button, summary, select, a, input[type=checkbox], [role^=menu] *";
const TAKES_ARROWS = "select, input[type=radio], input[type=range]:not([data-scrubber]), [role^=menu] *";

/**
 * @param {HTMLElement} root @param {Pick<import("../../runtime/widget.js").Context, "signal" | "onKey">} context
 * @param {import("./player.js").Player | null} player @param {import("../../runtime/channel.js").Send} edit
 */
export function listenToShortcuts(root, context, player, edit) {
  const options = { signal: context.signal };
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
    if (event.altKey || isTyping || target.closest("dialog")) return;
    const shortcut = event.ctrlKey || event.metaKey ? historyShortcut(event) : playbackShortcut(event);
    if (!shortcut) return;
    event.preventDefault();
    shortcut();
  }

  /** @param {KeyboardEvent} event */
  function historyShortcut({ key, shiftKey }) {
    const [undo, redo] = [{ type: "undo" }, { type: "redo" }];
    const action = { z: shiftKey ? redo : undo, y: redo }[key.toLowerCase()];
    return action && (() => edit(action));
  }

  /** @param {KeyboardEvent} event */
  function playbackShortcut({ key, target }) {
    const element = /** @type {Element} */ (target);
    const isTaken = element !== clicked && element.matches(key === " " ? TAKES_SPACE : TAKES_ARROWS);
    const move = (!isTaken && PLAYBACK[key]) || (root.querySelector(".presenting") && CLICKER[key]);
    return player && move && (() => MOVES[move](player));
  }

  context.onKey(onKey);
}
