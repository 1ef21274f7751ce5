/** The board is a painter (frame → screen), a player (which frame) and an editor (pointer → ops). */

import { Controls, showHints } from "../../runtime/controls.js";
import { find, findAll } from "../../runtime/dom.js";
import { Editor } from "./editor.js";
import { listenToKeys } from "./keys.js";
import { Painter } from "./painter.js";
import { connectPlaybackBar } from "./playback-bar.js";
import { Player } from "./player.js";
import { connectPresenter } from "../../features/playground/presenter.js";
import { saveSnapshot } from "../../features/playground/snapshot.js";

/** @type {import("../../runtime/start.js").Connect} */
export function connect(root, channel) {
  const painter = new Painter(root);
  const player = new Player(painter, {
    request: (step, want) => channel.send({ type: "seek", step, want }),
    isBusy: () => channel.isWaitingFor("seek"),
  });
  const edit = (/** @type {import("../../runtime/channel.js").Op} */ op) => {
    if (!/^(panel|show_|presenter)/.test(op.name)) player.pause();
    channel.send(op);
  };
  const controls = new Controls(root, edit);
  const editor = new Editor(root, painter.plots.board, edit, {
    start: () => player.leaveOptimum(),
    stop: () => edit({ type: "unpick" }),
  });
  const canPlay = Boolean(find(root, ".transport"));
  if (canPlay) connectPlaybackBar(root, player);
  if (find(root, "[data-hint]")) showHints(root);
  listenToKeys(root, canPlay ? player : null, edit);

  const present = find(root, "[data-presents]") && connectPresenter(root, edit);
  for (const button of findAll(root, "button[data-picture]")) {
    button.onclick = () => painter.latest && saveSnapshot(painter.latest, find(root, "canvas"), button.dataset.picture);
  }

  return {
    update(name, value) {
      if (name === "film") player.load(value);
      if (name === "controls") controls.update(value);
      if (name === "presenting") present(value);
    },
    settle() {
      controls.settle();
      editor.settle(player.isPlayable);
      player.refresh();
    },
    dispose: () => player.halt(),
  };
}
