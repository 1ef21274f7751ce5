/** The browser half of svm_lab/components/roc/panel.py: every figure is a handle on the one threshold. */

import { fill, find, findAll, newestOnly } from "../../runtime/dom.js";
import { plotsIn } from "../../runtime/plot.js";

/**
 * @param {HTMLElement} panel @param {(op: import("../../runtime/channel.js").Op) => void} send
 * @returns {(display: any) => void} Shows the panel's display, or hides the panel for null.
 */
export function connectRocPanel(panel, send) {
  const plots = plotsIn(panel);
  const [slider, fromLabels] = [find(panel, "[data-threshold]"), find(panel, "[data-from-labels]")];
  const ask = (/** @type {object} */ fields) => send({ type: "threshold", ...fields });

  for (const [name, plot] of Object.entries(plots)) {
    const isRoc = name === "roc" || name === "corner";
    onDrag(plot, (at) => ask(isRoc ? { rates: at } : { score: at[0] }));
  }
  slider.oninput = () => ask({ score: slider.valueAsNumber });
  fromLabels.onchange = () => ask({ from_labels: fromLabels.checked });
  for (const button of findAll(panel, "[data-score]")) {
    button.onclick = () => ask({ score: button.dataset.score });
  }

  return newestOnly(async (display) => {
    panel.hidden = !display;
    if (!display) return;
    if (!slider.matches(":active")) [slider.min, slider.max, slider.value] = display.slider;
    fromLabels.checked = display.fromLabels;
    await Promise.all(Object.entries(plots).map(([name, plot]) => plot.show(display.figures[name])));
    fill(panel, display);
  });
}

/** @param {import("../../runtime/plot.js").Plot} plot @param {(at: number[]) => void} report */
function onDrag(plot, report) {
  const { holder } = plot;
  const reportAt = (/** @type {MouseEvent} */ event) => {
    const at = plot.dataAt(event);
    if (at) report(at);
  };
  let pressedAt = 0;
  holder.onpointerdown = (event) => {
    if (event.button === 0) holder.setPointerCapture(event.pointerId);
    pressedAt = event.clientX;
  };
  holder.onpointermove = (event) => {
    // A finger that has not gone sideways may be scrolling the page.
    const isMeant = event.pointerType !== "touch" || Math.abs(event.clientX - pressedAt) > 12;
    if (isMeant && holder.hasPointerCapture(event.pointerId)) reportAt(event);
  };
  holder.onclick = reportAt;
}
