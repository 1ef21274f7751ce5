/** The board by keyboard alone: arrows move a cursor, and Enter presses or lets go. */

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STRIDE = 1 / 40; // Of the board's width.

/**
 * @typedef {object} Pointer
 * @property {(pixel: number[], isOtherClass: boolean) => boolean} press Whether it now holds on.
 * @property {(pixel: number[]) => void} move
 * @property {() => void} release
 */

/** @param {HTMLElement} board @param {HTMLElement} cursor @param {Pointer} pointer */
export function steerByKeys(board, cursor, pointer) {
  const share = [0.5, 0.5];
  let isHolding = false;
  const place = () => {
    const pixel = [share[0] * board.clientWidth, share[1] * board.clientHeight];
    cursor.style.translate = `${pixel[0]}px ${pixel[1]}px`;
    cursor.classList.toggle("holding", isHolding);
    return pixel;
  };
  const letGo = () => {
    if (isHolding) pointer.release();
    isHolding = false;
  };

  board.onfocus = place;
  board.onblur = letGo;
  // After a click the arrows must go on stepping through the run, so a pointer gives no focus.
  board.onmousedown = (event) => {
    event.preventDefault();
    /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
  };
  board.onkeydown = (event) => {
    if (event.key in ARROWS) {
      const stride = event.shiftKey ? STRIDE / 5 : STRIDE;
      ARROWS[event.key].forEach((way, k) => {
        share[k] = Math.min(1, Math.max(0, share[k] + way * stride * (k ? 4 / 3 : 1)));
      });
      if (isHolding) pointer.move(place());
    } else if (event.key !== "Enter") return;
    else if (isHolding) letGo();
    else isHolding = pointer.press(place(), event.shiftKey);
    place();
    event.preventDefault();
    event.stopPropagation();
  };
}
