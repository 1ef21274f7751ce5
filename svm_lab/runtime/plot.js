/** One Plotly figure on the page, repainted as cheaply as each change allows. */

import { findOwn } from "./dom.js";

/**
 * @typedef {{data: any[], layout: any}} Figure
 * @typedef {Pick<import("./widget.js").Context, "theme" | "signal">} Context
 */

/** @type {any} */
let Plotly;

/** Keep our own reference: a host's own charts may overwrite the global one. */
export function usePlotly() {
  Plotly ??= /** @type {any} */ (window).Plotly;
}

/** @param {Figure} figure Coloured already. @param {object} options @returns {Promise<string>} A data URL. */
export const toImage = (figure, options) => Plotly.toImage(figure, options);

// Hover and zoom layers cost more than the drawing, and our own pointer code replaces them.
const CONFIG = { staticPlot: true };
const AT_ONCE = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } };

export class Plot {
  /** @type {Figure | null} */ #figure = null;
  #size = { width: 0, height: 0 };
  #element;
  #theme;

  /** @param {HTMLElement} holder An element whose size the style sheet decides. @param {Context} context */
  constructor(holder, { theme, signal }) {
    this.#theme = theme;
    this.holder = holder;
    this.#element = holder.appendChild(document.createElement("div"));
    new ResizeObserver(([{ contentRect }]) => {
      this.#size = { width: Math.round(contentRect.width), height: Math.round(contentRect.height) };
      this.#redraw();
    }).observe(holder);
    theme.addEventListener("change", () => this.#redraw(), { signal });
    signal.addEventListener("abort", () => (this.#figure = null));
  }

  /** @param {Figure | null | undefined} figure @returns {Promise<unknown>} Settles once drawn. */
  async show(figure) {
    const before = this.#figure;
    this.#figure = figure ?? null;
    this.#element.hidden = !figure;
    if (!figure || same(before, figure)) return;
    if (!before || !this.#hasRoom || !haveSameFrame(before, figure)) return this.#redraw();
    const first = figure.data.findIndex((trace, k) => !same(before.data[k], trace));
    if (first < 0) return;
    // Plotly puts the traces that it redraws on top, so all those above must be redrawn too.
    const traces = [...figure.data.keys()].slice(first);
    const data = traces.map((k) => this.#theme.coloured(figure.data[k]));
    return Plotly.animate(this.#element, { data, traces }, AT_ONCE);
  }

  get #hasRoom() {
    return this.#size.width >= 10 && this.#size.height >= 10;
  }

  #redraw() {
    if (!this.#figure || !this.#hasRoom) return;
    const { data, layout } = this.#theme.coloured(this.#figure);
    // With a design width (and no margins), marks shrink on a phone and grow on a projector.
    const { width, height } = this.#size;
    const zoom = (width / Number(this.holder.dataset.designWidth ?? width)) ** 0.6;
    this.#element.style.scale = String(zoom);
    const size = { width: width / zoom, height: height / zoom };
    return Plotly.react(this.#element, data, { ...layout, ...size }, CONFIG);
  }

  /** Maps between data and pixels from the holder's corner, for linear axes. */
  get scale() {
    const { xaxis, yaxis, margin } = this.#figure?.layout ?? {};
    if (!margin) return null;
    const { width, height } = this.#size;
    const x = linear(xaxis.range, [margin.l, width - margin.r]);
    const y = linear(yaxis.range, [height - margin.b, margin.t]);
    return { x, y };
  }

  /** @param {MouseEvent} event @returns {[number, number]} */
  pixelOf(event) {
    const { left, top } = this.holder.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** @param {MouseEvent} event @returns {[number, number] | null} */
  dataAt(event) {
    const [scale, [x, y]] = [this.scale, this.pixelOf(event)];
    return scale && [scale.x.toData(x), scale.y.toData(y)];
  }
}

/**
 * A Plot for each [data-figure] of this part, by name.
 * @param {Element} root @param {Context} context @returns {Record<string, Plot>}
 */
export const plotsIn = (root, context) =>
  Object.fromEntries(findOwn(root, "[data-figure]").map((e) => [e.dataset.figure, new Plot(e, context)]));

/** @param {number[]} range @param {number[]} pixels */
function linear([low, high], [start, end]) {
  const perUnit = (end - start) / (high - low);
  return {
    perUnit,
    toPixel: (/** @type {number} */ value) => start + (value - low) * perUnit,
    toData: (/** @type {number} */ pixel) => low + (pixel - start) / perUnit,
  };
}

/** Whether only the traces' contents differ. @param {Figure} a @param {Figure} b */
function haveSameFrame(a, b) {
  const names = (/** @type {Figure} */ figure) => figure.data.map((trace) => trace.name);
  const canAnimate = b.data.every((trace) => trace.type === "scatter");
  return canAnimate && same(a.layout, b.layout) && same(names(a), names(b));
}

/** @param {any} a @param {any} b @returns {boolean} */
function same(a, b) {
  if (Object.is(a, b)) return true;
  if (!a || !b || typeof a !== "object" || typeof b !== "object") return false;
  if (a instanceof Float32Array) {
    return a.length === b.length && a.every((value, k) => Object.is(value, b[k]));
  }
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => same(a[key], b[key]));
}
