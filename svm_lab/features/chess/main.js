/** The chess page: it shows each part from widget.py, and reports clicks. */

import { Controls } from "../../runtime/controls.js";
import { find } from "../../runtime/dom.js";
import { connectRocPanel } from "../../components/roc/panel.js";
import { connectSearch } from "../../components/search/panel.js";
import { connectChessboard } from "./chessboard.js";

/** @type {import("../../runtime/widget.js").Connect} */
export function connect(root, context) {
  const { send } = context;
  const controls = new Controls(root, send);

  /** @type {Record<string, (value: any) => void>} */
  const show = {
    controls: (state) => controls.update(state),
    roc: connectRocPanel(find(root, ".roc-panel"), context),
    explorer: connectChessboard(find(root, ".explorer .chessboard"), send),
    search: connectSearch(find(root, ".search"), context),
  };

  return {
    update: (name, value) => show[name]?.(value),
    settle: () => controls.settle(),
  };
}
