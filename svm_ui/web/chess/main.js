/** The chess page: it shows each part from svm_ui/chess/widget.py, and reports clicks. */

import { Controls } from "../live/controls.js";
import { find } from "../live/dom.js";
import { connectRocPanel } from "../roc/panel.js";
import { connectSearch } from "../search/maps.js";
import { connectChessboard } from "./chessboard.js";

/** @type {import("../live/start.js").Connect} */
export function connect(root, channel) {
  const send = channel.send.bind(channel);
  const controls = new Controls(root, send);

  /** @type {Record<string, (value: any) => void>} */
  const show = {
    controls: (state) => controls.update(state),
    roc: connectRocPanel(find(root, ".roc-panel"), send),
    explorer: connectChessboard(find(root, ".explorer .chessboard"), send),
    search: connectSearch(find(root, ".search"), send),
  };

  return {
    update: (name, value) => show[name]?.(value),
    settle: () => controls.settle(),
  };
}
