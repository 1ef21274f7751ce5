/** The tuning map: it shows each part from svm_lab/features/tuning/widget.py, and reports the chosen cell. */

import { Shading } from "../../components/board/shading.js";
import { Controls } from "../../runtime/controls.js";
import { find, findAll } from "../../runtime/dom.js";
import { Plot, plotsIn } from "../../runtime/plot.js";

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** @type {import("../../runtime/start.js").Connect} */
export function connect(root, channel) {
  const send = channel.send.bind(channel);
  const controls = new Controls(root, send);
  const [plots, wall] = [plotsIn(find(root, ".tuning")), find(root, ".wall")];
  const mosaic = new Shading(find(wall, "canvas"));
  const pictures = Object.fromEntries(
    findAll(root, "[data-picture]").map((e) => [e.dataset.picture, pictureIn(e)]),
  );
  for (const figure of ["wall", "cv", "train", "support"]) {
    plots[figure].holder.onclick = (event) => send({ type: "cell", figure, at: plots[figure].dataAt(event) });
  }
  wall.onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    send({ type: "nudge", by: ARROWS[event.key] });
  };

  /** @type {Record<string, (value: any) => void>} */
  const show = {
    controls: (state) => controls.update(state),
    mosaic: (image) => mosaic.show(image),
    figures: (figures) => Object.entries(figures).forEach(([name, figure]) => plots[name].show(figure)),
    pictures: (all) => Object.entries(all).forEach(([name, picture]) => pictures[name](picture)),
  };
  return { update: (name, value) => show[name]?.(value), settle: () => controls.settle() };
}

/** @param {HTMLElement} element @returns {(picture: any) => void} */
function pictureIn(element) {
  const [plot, shading] = [new Plot(find(element, ".plot")), new Shading(find(element, "canvas"))];
  return (picture) => {
    plot.show(picture.figure);
    shading.show(picture.shading);
  };
}
