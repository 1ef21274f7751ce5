/** The wash of colour under the plot: a small image that the browser stretches smoothly. */

import { colours, theme } from "../live/theme.js";

/** @typedef {{width: number, tones: Uint8Array}} Image */

const STRONGEST = 0.36;

export class Shading {
  /** @type {Image | null | undefined} */ #image;
  #pixels = pixelForEachTone();
  #canvas;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
    theme.addEventListener("change", () => {
      this.#pixels = pixelForEachTone();
      this.show(this.#image);
    });
  }

  /** @param {Image | null | undefined} image */
  show(image) {
    this.#image = image;
    const canvas = this.#canvas;
    canvas.hidden = !image;
    if (!image) return;
    const { width, tones } = image;
    const height = tones.length / width;
    if (canvas.width !== width) {
      Object.assign(canvas, { width, height });
      // The outer samples lie on the board's edge, so half of each outer pixel hangs over it.
      canvas.style.scale = `${width / (width - 1)} ${height / (height - 1)}`;
    }
    const picture = new ImageData(width, height);
    const words = new Uint32Array(picture.data.buffer);
    for (let k = 0; k < tones.length; k++) words[k] = this.#pixels[tones[k]];
    canvas.getContext("2d")?.putImageData(picture, 0, 0);
  }
}

function pixelForEachTone() {
  const bytes = new Uint8ClampedArray(4 * 256);
  for (let tone = 0; tone < 256; tone++) {
    const hex = tone < 128 ? colours.negative : colours.positive;
    const rgb = [1, 3, 5].map((start) => parseInt(hex.slice(start, start + 2), 16));
    bytes.set([...rgb, 2 * STRONGEST * Math.abs(tone - 128)], 4 * tone);
  }
  return new Uint32Array(bytes.buffer);
}
