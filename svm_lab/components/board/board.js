/** The board is a painter (frame → screen), a player (which frame) and an editor (pointer → actions). */

import { Controls } from "../../runtime/controls.js";
import { find } from "../../runtime/dom.js";
import { Editor } from "./editor.js";
import { listenToShortcuts } from "./keys.js";
import { Painter } from "./painter.js";
import { connectPlaybackBar } from "./playback-bar.js";
import { Player } from "./player.js";

/** Settings that change only how the run looks, and so need not stop it playing. */
const VIEW_SETTINGS = /^(panel|show_|presenter)/;

export class Board {
  #player;
  #controls;
  #editor;
  #send;

  /** @param {HTMLElement} root @param {import("../../runtime/widget.js").Context} context */
  constructor(root, context) {
    const { channel, send, signal } = context;
    this.#send = send;
    this.painter = new Painter(root, context);
    const player = (this.#player = new Player(this.painter, {
      request: (step, want) => send({ type: "seek", step, want }),
      isBusy: () => channel.isWaitingFor("seek"),
    }));
    this.#controls = new Controls(root, (action, gesture) => this.edit({ ...action, gesture }));
    this.#editor = new Editor(root, this.painter.plots.board, this.edit, {
      start: () => player.leaveOptimum(),
      stop: () => this.edit({ type: "unpick" }),
    });
    const canPlay = Boolean(find(root, ".playback-bar"));
    if (canPlay) connectPlaybackBar(root, player);
    listenToShortcuts(root, context, canPlay ? player : null, this.edit);
    // Before the button's own action goes out, so that Python knows the step that is on show.
    const onClick = (/** @type {any} */ event) => event.target.closest("[data-action]") && player.pause();
    root.addEventListener("click", onClick, { capture: true, signal });
    signal.addEventListener("abort", () => player.halt());
  }

  /** Send an action that changes the scene. @type {import("../../runtime/channel.js").Send} */
  edit = (action) => {
    if (!VIEW_SETTINGS.test(action.name)) this.#player.pause();
    this.#send(action);
  };

  /** @param {string} name @param {any} value */
  update(name, value) {
    if (name === "playback") this.#player.load(value);
    if (name === "controls") this.#controls.update(value);
  }

  settle() {
    this.#controls.settle();
    this.#editor.settle(this.#player.isPlayable);
    this.#player.refresh();
  }
}
