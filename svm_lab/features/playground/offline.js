/** An exported run: the board's painter and player, fed from the file instead of the server. */

import { listenToKeys } from "../../components/board/keys.js";
import { Painter } from "../../components/board/painter.js";
import { connectPlaybackBar } from "../../components/board/playback-bar.js";
import { Player } from "../../components/board/player.js";
import { decodeArrays } from "../../runtime/channel.js";
import { find } from "../../runtime/dom.js";
import { bytesOf } from "../../runtime/files.js";
import { usePlotly } from "../../runtime/plot.js";
import { applyPalette } from "../../runtime/theme.js";

const root = find(document, ".live");
const packed = new Blob([bytesOf(find(document, "#reel").textContent)]).stream();
const reel = decodeArrays(await new Response(packed.pipeThrough(new DecompressionStream("gzip"))).json());

usePlotly();
root.style.colorScheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
applyPalette(root, reel.palette);

const panels = find(root, ".panel form");
const player = new Player(new Painter(root), { request: () => {}, isBusy: () => true });

/** Hand the player every frame, with the chosen side panel in it. */
function load() {
  const look = panels.elements.panel.value;
  const frames = reel.frames.map((/** @type {any} */ frame, /** @type {number} */ k) => {
    const { figure, spots, caption, flags } = reel.panels[look][k];
    return {
      ...frame,
      figures: { ...frame.figures, panel: figure },
      spots: { ...frame.spots, panel: spots },
      text: { ...frame.text, caption },
      flags: [...frame.flags.filter((/** @type {string} */ flag) => flag !== "box-key"), ...flags],
    };
  });
  player.load({ run: "", look, step: 0, last: frames.length - 1, playable: true, frames });
}

connectPlaybackBar(root, player);
listenToKeys(root, player, () => {});
panels.elements.panel.value = reel.panel;
panels.onchange = load;
load();
player.seek(() => 0);
