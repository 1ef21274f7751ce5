/** Puts a frame from frame_view.py on the screen. */

import { fill, find, newestOnly } from "../../runtime/dom.js";
import { plotsIn } from "../../runtime/plot.js";
import { Hover } from "./hover.js";
import { Shading } from "./shading.js";

/**
 * @typedef {object} Frame
 * @property {number} step
 * @property {number} points
 * @property {Record<string, import("../../runtime/plot.js").Figure | null>} figures
 * @property {import("./shading.js").Image | null} [shading]
 * @property {Record<string, string>} text
 * @property {Record<string, string>} [html]
 * @property {string[]} flags
 * @property {Record<string, Float32Array | null>} spots Each point's x and y in each figure.
 * @property {number[]} [pair]
 * @property {string[]} [cases] What each value of "case" means.
 * @property {Record<string, Float32Array>} [values] What hovering tells about each point.
 */

export class Painter {
  /** @type {Frame | null} */ latest = null;
  #paintNewest = newestOnly((/** @type {Frame} */ frame) => this.#paint(frame));
  #signal;
  #root;
  #board;
  #shading;
  #hover;
  #sides;

  /** @param {HTMLElement} root @param {import("../../runtime/plot.js").Context} context */
  constructor(root, context) {
    this.#signal = context.signal;
    this.#root = root;
    this.#board = find(root, ".board");
    this.plots = plotsIn(root, context);
    this.#sides = Object.keys(this.plots).filter((name) => name !== "model" && name !== "board");
    this.#shading = new Shading(find(this.#board, "canvas"), context);
    this.#hover = new Hover(find(root, ".tooltip"), this.plots, context.signal);
  }

  get isOnScreen() {
    return this.#root.isConnected;
  }

  /** @param {Frame} frame */
  show(frame) {
    if (frame !== this.latest) this.#paintNewest((this.latest = frame));
  }

  /** @param {Frame} frame */
  async #paint(frame) {
    if (this.#signal.aborted) return;
    const paint = (/** @type {string[]} */ ...names) =>
      Promise.all(names.map((name) => this.plots[name].show(frame.figures[name])));
    const paintSides = () => paint(...this.#sides);
    // Steps are watched everywhere at once. In an edit the eye is on the board, so it goes first.
    const isEdit = frame.step < 0;
    await Promise.all([paint("model", "board"), isEdit || paintSides()]);
    this.#finish(frame);
    if (isEdit) await afterScreenUpdate().then(paintSides);
    this.#hover.follow(frame); // Last, since its rings are placed by the figures' axes.
  }

  /** Once Plotly has drawn, bring all else into step with it. @param {Frame} frame */
  #finish(frame) {
    if (this.#signal.aborted) return;
    this.#shading.show(frame.shading);
    fill(this.#root, frame);
    Object.assign(this.#board.dataset, { points: frame.points, step: frame.step });
  }
}

const afterScreenUpdate = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
