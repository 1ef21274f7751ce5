/** The chess page: it shows each part from svm_lab/features/chess/widget.py, and reports clicks. */

import { Controls } from "../../runtime/controls.js";
import { find } from "../../runtime/dom.js";
import { connectRocPanel } from "../../components/roc/panel.js";
import { connectSearch } from "../../components/search/panel.js";
import { connectChessboard } from "./chessboard.js";

/** @type {import("../../runtime/start.js").Connect} */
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
