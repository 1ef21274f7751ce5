/** The chess page: it shows each part from svm_ui/chess/widget.py, and reports clicks. */

import { Controls } from "../live/controls.js";
import { find } from "../live/dom.js";
import { plotsIn } from "../live/plot.js";
import { connectRocPanel } from "../roc/panel.js";
import { connectChessboard } from "./chessboard.js";

/** @type {import("../live/start.js").Connect} */
export function connect(root, channel) {
  const send = channel.send.bind(channel);
  const controls = new Controls(root, send);
  const maps = plotsIn(find(root, ".maps"));
  Object.values(maps).forEach((plot, round) => {
    plot.holder.onclick = (event) => {
      const at = plot.dataAt(event);
      if (at) send({ type: "cell", round, at });
    };
  });

  /** @type {Record<string, (value: any) => void>} */
  const show = {
    controls: (state) => controls.update(state),
    roc: connectRocPanel(find(root, ".roc-panel"), send),
    explorer: connectChessboard(find(root, ".explorer .chessboard"), send),
    search({ figures, progress }) {
      find(root, "progress").value = progress;
      for (const [name, plot] of Object.entries(maps)) plot.show(figures[name]);
    },
  };

  return {
    update: (name, value) => show[name]?.(value),
    settle: () => controls.settle(),
  };
}
