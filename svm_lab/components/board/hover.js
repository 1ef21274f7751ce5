/** Pointing at a point in any figure rings it, like the step's pair, in all of them, and shows its values. */

import { find, findAll, setText } from "../../runtime/dom.js";

const REACH_PX = 16;
const GAP_PX = 18;

/** @typedef {import("../../runtime/plot.js").Plot} Plot */

export class Hover {
  /** @type {import("./painter.js").Frame | null} */ #frame = null;
  /** @type {{figure: string, event: PointerEvent} | null} */ #pointer = null;
  /** @type {Record<string, HTMLElement[]>} */ #rings = {};
  #tooltip;
  #plots;

  /** @param {HTMLElement} tooltip @param {Record<string, Plot>} plots @param {AbortSignal} signal */
  constructor(tooltip, plots, signal) {
    this.#tooltip = tooltip;
    this.#plots = plots;
    for (const [figure, { holder }] of Object.entries(plots)) {
      this.#rings[figure] = ["ring", "ring of-pair", "ring of-pair"].map((className) =>
        holder.appendChild(Object.assign(document.createElement("i"), { className, hidden: true })),
      );
      const point = (/** @type {PointerEvent} */ event) => this.#pointAt({ figure, event });
      holder.addEventListener("pointermove", point);
      holder.addEventListener("click", point);
      // A finger always leaves, and what it tapped should stay readable.
      holder.onpointerleave = (event) => event.pointerType !== "touch" && this.#pointAt(null);
    }
    for (const type of ["scroll", "pointerdown"]) {
      addEventListener(type, () => this.#pointAt(null), { capture: true, signal });
    }
  }

  /** @param {import("./painter.js").Frame} frame */
  follow(frame) {
    this.#frame = frame;
    this.#pointAt(this.#pointer);
  }

  /** @param {{figure: string, event: PointerEvent} | null} pointer */
  #pointAt(pointer) {
    this.#pointer = pointer;
    const row = pointer && !pointer.event.buttons ? this.#nearest(pointer.figure, pointer.event) : -1;
    for (const figure in this.#rings) this.#ring(figure, [row, ...(this.#frame?.pair ?? [])]);
    const values = this.#frame?.values;
    const isTold = pointer && values && row >= 0;
    this.#tooltip.toggleAttribute("hidden", !isTold);
    if (isTold) this.#tell(values, row, pointer.event);
  }

  /** @param {string} figure @param {number[]} rows */
  #ring(figure, rows) {
    const locate = this.#locator(figure);
    this.#rings[figure].forEach((ring, k) => {
      const place = rows[k] >= 0 && locate?.(rows[k]);
      const pixel = place && !Number.isNaN(place[0]) && place;
      ring.toggleAttribute("hidden", !pixel);
      if (pixel) ring.style.translate = `${pixel[0]}px ${pixel[1]}px`;
    });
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
      const value = name === "row" ? row + 1 : Number(values[name]?.[row].toPrecision(4));
      slot.parentElement.hidden = Number.isNaN(value);
      setText(slot, String(value).replace("-", "−"));
    }
    setText(find(tooltip, "[data-case]"), this.#frame?.cases?.[values.case?.[row]] ?? "");
    const left = Math.max(0, Math.min(clientX + GAP_PX, innerWidth - tooltip.offsetWidth - 8));
    const above = clientY - GAP_PX - tooltip.offsetHeight;
    tooltip.style.translate = `${left}px ${above > 48 ? above : clientY + GAP_PX}px`;
  }
}
