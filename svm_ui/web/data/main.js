/** The Your data page: it shows each part from svm_ui/own_data/widget.py. */

import { Controls } from "../live/controls.js";
import { find } from "../live/dom.js";
import { acceptDrops } from "../live/files.js";
import { plotsIn } from "../live/plot.js";
import { connectRocPanel } from "../roc/panel.js";
import { connectSearch } from "../search/maps.js";

/** @type {import("../live/start.js").Connect} */
export function connect(root, channel) {
  const send = channel.send.bind(channel);
  const controls = new Controls(root, send);
  const outcome = plotsIn(find(root, ".outcome"));
  acceptDrops(root, find(root, "[data-upload=upload]"));

  /** @type {Record<string, (value: any) => void>} */
  const show = {
    controls: (state) => controls.update(state),
    search: connectSearch(find(root, "[data-part=search]"), send),
    roc: connectRocPanel(find(root, ".roc-panel"), send),
    result({ figures }) {
      for (const [name, plot] of Object.entries(outcome)) plot.show(figures[name]);
    },
  };
  return { update: (name, value) => show[name]?.(value), settle: () => controls.settle() };
}
