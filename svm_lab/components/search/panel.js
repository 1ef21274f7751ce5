/** A search's progress and heat maps, on any page that runs one. See panel.py. */

import { find } from "../../runtime/dom.js";
import { plotsIn } from "../../runtime/plot.js";

/**
 * Report a click on any of these maps as the choice of a cell.
 * @param {Record<string, import("../../runtime/plot.js").Plot>} maps
 * @param {import("../../runtime/channel.js").Send} send
 */
export function chooseCellsByClick(maps, send) {
  for (const [figure, plot] of Object.entries(maps)) {
    plot.holder.onclick = (event) => {
      const at = plot.dataAt(event);
      if (at) send({ type: "choose-cell", figure, at });
    };
  }
}

/**
 * @param {HTMLElement} section @param {import("../../runtime/widget.js").Context} context
 * @returns {(search: {figures: Record<string, any>, progress: number}) => void}
 */
export function connectSearch(section, context) {
  const maps = plotsIn(find(section, ".maps"), context);
  chooseCellsByClick(maps, context.send);
  return ({ figures, progress }) => {
    find(section, "progress").value = progress;
    for (const [name, plot] of Object.entries(maps)) plot.show(figures[name]);
  };
}
