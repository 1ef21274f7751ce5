/** A search's progress and heat maps, on any page that runs one. */

import { find } from "../../runtime/dom.js";
import { plotsIn } from "../../runtime/plot.js";

/**
 * @param {HTMLElement} section @param {(op: import("../../runtime/channel.js").Op) => void} send
 * @returns {(search: {figures: Record<string, any>, progress: number}) => void}
 */
export function connectSearch(section, send) {
  const maps = plotsIn(find(section, ".maps"));
  Object.values(maps).forEach((plot, round) => {
    plot.holder.onclick = (event) => {
      const at = plot.dataAt(event);
      if (at) send({ type: "cell", round, at });
    };
  });
  return ({ figures, progress }) => {
    find(section, "progress").value = progress;
    for (const [name, plot] of Object.entries(maps)) plot.show(figures[name]);
  };
}
