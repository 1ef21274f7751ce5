/** The Playground is the board, with hints, presenter mode and pictures to save. */

import { Board } from "../../components/board/board.js";
import { find, findAll, setText } from "../../runtime/dom.js";
import { connectPresenter } from "./presenter.js";
import { saveSnapshot } from "./snapshot.js";

/** @type {import("../../runtime/widget.js").Connect} */
export function connect(root, context) {
  const board = new Board(root, context);
  const present = connectPresenter(root, context, board.edit);
  showHints(root, context.signal);
  for (const button of findAll(root, "button[data-picture]")) {
    button.onclick = () => saveSnapshot(board.painter.latest, find(root, "canvas"), context.theme, button.dataset.picture);
  }
  return {
    update: (name, value) => (name === "presenting" ? present(value) : board.update(name, value)),
    settle: () => board.settle(),
  };
}

/**
 * Repeat the title of whatever is pointed at or focused in [data-hint].
 * @param {HTMLElement} root @param {AbortSignal} signal
 */
function showHints(root, signal) {
  const hint = find(root, "[data-hint]");
  const show = (/** @type {any} */ event) => setText(hint, event.target.closest("[title]")?.title ?? "");
  for (const type of ["pointerover", "focusin"]) root.addEventListener(type, show, { signal });
}
