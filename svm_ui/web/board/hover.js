/** Pointing at a point in any figure rings it in all of them, and shows its values. */

import { findAll, setText } from "../live/dom.js";

const REACH_PX = 16;
const GAP_PX = 18;

/** @typedef {import("../live/plot.js").Plot} Plot */

export class Hover {
  /** @type {import("./painter.js").Frame | null} */ #frame = null;
  /** @type {{figure: string, event: PointerEvent} | null} */ #pointer = null;
  /** @type {Record<string, HTMLElement>} */ #rings = {};
  #tooltip;
  #plots;

  /** @param {HTMLElement} tooltip @param {Record<string, Plot>} plots */
  constructor(tooltip, plots) {
    [this.#tooltip, this.#plots] = [tooltip, plots];
    for (const [figure, { holder }] of Object.entries(plots)) {
      const ring = Object.assign(document.createElement("i"), { className: "ring", hidden: true });
      this.#rings[figure] = holder.appendChild(ring);
      const point = (/** @type {PointerEvent} */ event) => this.#pointAt({ figure, event });
      holder.addEventListener("pointermove", point);
      holder.addEventListener("pointerup", point);
      // A finger always leaves, and what it tapped should stay readable.
      holder.onpointerleave = (event) => event.pointerType !== "touch" && this.#pointAt(null);
    }
    addEventListener("scroll", () => this.#pointAt(null), { capture: true });
  }

  /** @param {import("./painter.js").Frame} frame */
  follow(frame) {
    this.#frame = frame;
    if (this.#pointer) this.#pointAt(this.#pointer);
  }

  /** @param {{figure: string, event: PointerEvent} | null} pointer */
  #pointAt(pointer) {
    this.#pointer = pointer;
    const row = pointer ? this.#nearest(pointer.figure, pointer.event) : -1;
    for (const [figure, ring] of Object.entries(this.#rings)) {
      const pixel = row >= 0 ? this.#locator(figure)?.(row) : null;
      ring.hidden = !pixel;
      if (pixel) ring.style.translate = `${pixel[0]}px ${pixel[1]}px`;
    }
    const values = this.#frame?.values;
    const isTold = pointer && values && row >= 0 && !pointer.event.buttons;
    this.#tooltip.hidden = !isTold;
    if (isTold) this.#tell(values, row, pointer.event);
  }

  /** A function from a point's row to its pixel, if this figure shows points. @param {string} figure */
  #locator(figure) {
    const [spots, scale] = [this.#frame?.spots[figure], this.#plots[figure].scale];
    if (!spots || !scale) return null;
    return (/** @type {number} */ row) => [
      scale.x.toPixel(spots[2 * row]),
      scale.y.toPixel(spots[2 * row + 1]),
    ];
  }

  /** @param {string} figure @param {PointerEvent} event */
  #nearest(figure, event) {
    const locate = this.#locator(figure);
    const [x, y] = this.#plots[figure].pixelOf(event);
    let [best, least] = [-1, REACH_PX];
    for (let row = 0; locate && row < (this.#frame?.points ?? 0); row++) {
      const [px, py] = locate(row);
      const distance = Math.hypot(px - x, py - y);
      if (distance < least) [best, least] = [row, distance];
    }
    return best;
  }

  /** @param {Record<string, Float32Array>} values @param {number} row @param {PointerEvent} event */
  #tell(values, row, { clientX, clientY }) {
    const tooltip = this.#tooltip;
    for (const slot of findAll(tooltip, "[data-value]")) {
      const name = slot.dataset.value;
      const value = name === "row" ? row + 1 : Number(values[name][row].toPrecision(4));
      setText(slot, String(value).replace("-", "−"));
    }
    for (const line of findAll(tooltip, "[data-case]")) {
      line.hidden = Number(line.dataset.case) !== values.case[row];
    }
    const left = Math.max(0, Math.min(clientX + GAP_PX, innerWidth - tooltip.offsetWidth - 8));
    const above = clientY - GAP_PX - tooltip.offsetHeight;
    tooltip.style.translate = `${left}px ${above > 48 ? above : clientY + GAP_PX}px`;
  }
}
