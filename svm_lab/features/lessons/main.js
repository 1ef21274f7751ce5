/** A lesson is the board with prose beside it, and at times the ROC panel. */

import { connect as connectBoard } from "../../components/board/board.js";
import { find } from "../../runtime/dom.js";
import { connectRocPanel } from "../../components/roc/panel.js";

const DEGREES_A_PIXEL = 0.5;

/** @type {import("../../runtime/start.js").Connect} */
export function connect(root, channel) {
  const send = channel.send.bind(channel);
  const board = connectBoard(root, channel);
  const rocPanel = find(root, ".roc-panel");
  const showRoc = rocPanel && connectRocPanel(rocPanel, send);
  const lift = find(root, "[data-figure=lift]");
  if (lift) turnByDragging(lift, find(root, "[type=range][name=turn]"));

  return {
    ...board,
    update(name, value) {
      board.update(name, value);
      if (name === "roc") showRoc?.(value);
      if (name === "locked") find(root, ".bench").inert = value;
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
