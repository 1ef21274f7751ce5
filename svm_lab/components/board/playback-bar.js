/** The buttons, scrubber and speed under the board. */

import { find, findAll } from "../../runtime/dom.js";
import { OPTIMUM } from "./player.js";

/** @typedef {import("./player.js").Player} Player */

/** @type {Record<string, (player: Player) => void>} */
export const MOVES = {
  start: (player) => player.seek(() => 0),
  back: (player) => player.advance(-1),
  toggle: (player) => player.toggle(),
  forward: (player) => player.advance(1),
  end: (player) => player.seek((last) => last),
};

/** @param {HTMLElement} root @param {Player} player */
export function connectPlaybackBar(root, player) {
  const bar = find(root, ".playback-bar");
  const [scrubber, speed] = [find(bar, "[data-scrubber]"), find(bar, "[data-speed]")];
  for (const button of findAll(bar, "[data-play]")) {
    button.onclick = () => MOVES[button.dataset.play](player);
  }
  scrubber.oninput = () => {
    const share = scrubber.valueAsNumber / Number(scrubber.max);
    player.seek((last) => Math.round(share * last));
  };
  speed.onchange = () => {
    player.stepsPerSecond = Number(speed.value);
    player.refresh();
  };
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) {
    player.stepsPerSecond = Number((speed.value = "1"));
  }
  player.onChange = () => {
    bar.toggleAttribute("disabled", !player.isPlayable);
    bar.classList.toggle("playing", player.isPlaying);
    if (player.last === null && scrubber.matches(":active")) return;
    scrubber.max = player.last ?? 1000;
    scrubber.value = player.step === OPTIMUM ? scrubber.max : player.step;
  };
}
