/** An exported run: the board's painter and player, fed from the file instead of the server. */

import { listenToShortcuts } from "../../components/board/keys.js";
import { Painter } from "../../components/board/painter.js";
import { connectPlaybackBar } from "../../components/board/playback-bar.js";
import { Player } from "../../components/board/player.js";
import { decodeArrays } from "../../runtime/channel.js";
import { find } from "../../runtime/dom.js";
import { bytesOf } from "../../runtime/files.js";
import { listenToKeys } from "../../runtime/keys.js";
import { usePlotly } from "../../runtime/plot.js";
import { Theme } from "../../runtime/theme.js";

const root = find(document, ".live");
const packed = new Blob([bytesOf(find(document, "#recording").textContent)]).stream();
const recording = decodeArrays(await new Response(packed.pipeThrough(new DecompressionStream("gzip"))).json());

usePlotly();
root.style.colorScheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
const [theme, signal] = [new Theme(root), new AbortController().signal];
theme.apply(recording.palette);

const panels = find(root, ".panel form");
const player = new Player(new Painter(root, { theme, signal }), { request: () => {}, isBusy: () => true });

/** Hand the player every frame, with the chosen side panel in it. */
function load() {
  const panel = panels.elements.panel.value;
  const frames = recording.frames.map((/** @type {any} */ frame, /** @type {number} */ k) => {
    const { figure, spots, caption, flags } = recording.panels[panel][k];
    return {
      ...frame,
      figures: { ...frame.figures, panel: figure },
      spots: { ...frame.spots, panel: spots },
      text: { ...frame.text, caption },
      flags: [...frame.flags.filter((/** @type {string} */ flag) => flag !== "box-key"), ...flags],
    };
  });
  player.load({ run: "", appearance: panel, step: 0, last: frames.length - 1, playable: true, frames });
}

connectPlaybackBar(root, player);
listenToShortcuts(root, { signal, onKey: (listener) => listenToKeys(root, listener, signal) }, player, () => {});
panels.elements.panel.value = recording.panel;
panels.onchange = load;
load();
player.seek(() => 0);
