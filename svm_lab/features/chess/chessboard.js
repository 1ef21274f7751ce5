/** Three pieces to drag, or to move by two clicks. The rules are in explorer.py. */

import { find, findAll } from "../../runtime/dom.js";

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowUp: [0, 1], ArrowDown: [0, -1], ArrowRight: [1, 0], ArrowLeft: [-1, 0] };

/** A square's number is 8·file + rank. @param {number} square @param {string} key */
function beside(square, key) {
  const [file, rank] = [Math.floor(square / 8) + ARROWS[key][0], (square % 8) + ARROWS[key][1]];
  return rank >= 0 && rank < 8 ? 8 * file + rank : square;
}

/**
 * @param {HTMLElement} board @param {import("../../runtime/channel.js").Send} send
 * @returns {(view: {pieces: number[], selected: number}) => void}
 */
export function connectChessboard(board, send) {
  const squareOf = (/** @type {any} */ element) =>
    board.contains(element) ? element.closest("[data-square]")?.dataset.square : undefined;
  /** @type {string | undefined} */
  let last;

  board.onpointerdown = (event) => {
    last = squareOf(event.target);
    if (last) send({ type: "touch", square: Number(last) });
    board.setPointerCapture(event.pointerId);
  };
  board.onpointermove = ({ pointerId, clientX, clientY }) => {
    if (!board.hasPointerCapture(pointerId)) return;
    const under = document.elementFromPoint(clientX, clientY);
    const square = squareOf(under);
    // Passing over another piece is no fault, so only letting go on one is reported.
    if (!square || square === last || under?.closest("[data-piece]")) return;
    send({ type: "drop", square: Number((last = square)) });
  };
  board.onpointerup = ({ clientX, clientY }) => {
    const square = squareOf(document.elementFromPoint(clientX, clientY));
    if (last && square && square !== last) send({ type: "drop", square: Number(square) });
    last = undefined;
  };
  board.onkeydown = (event) => {
    const square = squareOf(event.target);
    if (event.key === "Enter" || event.key === " ") send({ type: "touch", square: Number(square) });
    else if (event.key in ARROWS) find(board, `[data-square="${beside(+square, event.key)}"]`)?.focus();
    else return;
    event.preventDefault();
  };

  return ({ pieces, selected }) => {
    for (const button of findAll(board, "[data-square]")) {
      const piece = pieces.indexOf(Number(button.dataset.square));
      if (piece < 0) delete button.dataset.piece;
      else button.dataset.piece = piece;
      button.ariaPressed = String(piece === selected);
      button.tabIndex = piece < 0 ? -1 : 0;
    }
  };
}
