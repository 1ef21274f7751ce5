/** The tuning map: it shows each part from widget.py, and reports the chosen cell. */

import { Shading } from "../../components/board/shading.js";
import { chooseCellsByClick } from "../../components/search/panel.js";
import { Controls } from "../../runtime/controls.js";
import { find, findAll } from "../../runtime/dom.js";
import { Plot, plotsIn } from "../../runtime/plot.js";

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** @type {import("../../runtime/widget.js").Connect} */
export function connect(root, context) {
  const { send } = context;
  const controls = new Controls(root, send);
  const [plots, wall] = [plotsIn(find(root, ".tuning"), context), find(root, ".wall")];
  const wallShading = new Shading(find(wall, "canvas"), context);
  const pictures = Object.fromEntries(
    findAll(root, "[data-picture]").map((e) => [e.dataset.picture, pictureIn(e, context)]),
  );
  chooseCellsByClick({ wall: plots.wall, cv: plots.cv, train: plots.train, support: plots.support }, send);
  wall.onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    send({ type: "move-cell", by: ARROWS[event.key] });
  };

  /** @type {Record<string, (value: any) => void>} */
  const show = {
    controls: (state) => controls.update(state),
    wall_shading: (image) => wallShading.show(image),
    figures: (figures) => Object.entries(figures).forEach(([name, figure]) => plots[name].show(figure)),
    pictures: (all) => Object.entries(all).forEach(([name, picture]) => pictures[name](picture)),
  };
  return { update: (name, value) => show[name]?.(value), settle: () => controls.settle() };
}

/** @param {HTMLElement} element @param {import("../../runtime/plot.js").Context} context @returns {(picture: any) => void} */
function pictureIn(element, context) {
  const [plot, shading] = [new Plot(find(element, ".plot"), context), new Shading(find(element, "canvas"), context)];
  return (picture) => {
    plot.show(picture.figure);
    shading.show(picture.shading);
  };
}
