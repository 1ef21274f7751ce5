/** The browser half of panel.py: every figure is a handle on the one threshold. */

import { fill, find, newestOnly } from "../../runtime/dom.js";
import { plotsIn } from "../../runtime/plot.js";

/**
 * @param {HTMLElement} panel @param {import("../../runtime/widget.js").Context} context
 * @returns {(view: any) => void} Shows the panel's view, or hides the panel for null.
 */
export function connectRocPanel(panel, context) {
  const plots = plotsIn(panel, context);
  const [slider, fromLabels] = [find(panel, "[data-threshold]"), find(panel, "[data-from-labels]")];
  const { send } = context;
  const moveTo = (/** @type {number} */ score) => send({ type: "move-threshold", score });

  for (const [name, plot] of Object.entries(plots)) {
    const isRoc = name === "roc" || name === "corner";
    onDrag(plot, (at) => (isRoc ? send({ type: "point-at-curve", rates: at }) : moveTo(at[0])));
  }
  slider.oninput = () => moveTo(slider.valueAsNumber);
  fromLabels.onchange = () => send({ type: "overlay-labels", is_shown: fromLabels.checked });

  return newestOnly(async (view) => {
    panel.hidden = !view;
    if (!view) return;
    if (!slider.matches(":active")) [slider.min, slider.max, slider.value] = view.slider;
    fromLabels.checked = view.fromLabels;
    await Promise.all(Object.entries(plots).map(([name, plot]) => plot.show(view.figures[name])));
    fill(panel, view);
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
