/** A lesson is the board with prose beside it, and at times the ROC panel. */

import { Board } from "../../components/board/board.js";
import { find } from "../../runtime/dom.js";
import { connectRocPanel } from "../../components/roc/panel.js";

const DEGREES_A_PIXEL = 0.5;

/** @type {import("../../runtime/widget.js").Connect} */
export function connect(root, context) {
  const board = new Board(root, context);
  const rocPanel = find(root, ".roc-panel");
  const showRoc = rocPanel && connectRocPanel(rocPanel, context);
  const lift = find(root, "[data-figure=lift]");
  if (lift) turnByDragging(lift, find(root, "[type=range][name=turn]"));

  return {
    settle: () => board.settle(),
    update(name, value) {
      board.update(name, value);
      if (name === "roc") showRoc?.(value);
      if (name === "locked") find(root, ".workspace").inert = value;
    },
  };
}

/** @param {HTMLElement} figure @param {HTMLInputElement} slider */
function turnByDragging(figure, slider) {
  let offset = 0;
  figure.onpointerdown = (event) => {
    figure.setPointerCapture(event.pointerId);
    offset = slider.valueAsNumber - DEGREES_A_PIXEL * event.clientX;
  };
  figure.onpointermove = (event) => {
    if (!figure.hasPointerCapture(event.pointerId)) return;
    slider.valueAsNumber = ((offset + DEGREES_A_PIXEL * event.clientX + 3780) % 360) - 180;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  };
  figure.onpointerup = () => slider.dispatchEvent(new Event("change", { bubbles: true }));
}
