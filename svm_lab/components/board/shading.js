/** The wash of colour under the plot: a small image that the browser stretches smoothly. */

/** @typedef {{width: number, colours: string[], hues: Uint8Array, tones: Uint8Array, strongest?: number}} Image */

const STRONGEST = 0.36;

export class Shading {
  /** @type {Image | null | undefined} */ #image;
  #canvas;
  #theme;

  /** @param {HTMLCanvasElement} canvas @param {import("../../runtime/plot.js").Context} context */
  constructor(canvas, { theme, signal }) {
    this.#theme = theme;
    this.#canvas = canvas;
    theme.addEventListener("change", () => this.show(this.#image), { signal });
  }

  /** @param {Image | null | undefined} image */
  show(image) {
    this.#image = image;
    const canvas = this.#canvas;
    canvas.hidden = !image;
    if (!image) return;
    const { width, hues, tones, strongest = STRONGEST } = image;
    const height = tones.length / width;
    if (canvas.width !== width) {
      Object.assign(canvas, { width, height });
      // The outer samples lie on the board's edge, so half of each outer pixel hangs over it.
      canvas.style.scale = `${width / (width - 1)} ${height / (height - 1)}`;
    }
    const picture = new ImageData(width, height);
    const inks = this.#theme.coloured(image.colours).map(channelsOf);
    for (let k = 0; k < tones.length; k++) {
      const ink = inks[hues[k]];
      for (let channel = 0; channel < 3; channel++) picture.data[4 * k + channel] = ink[channel];
      picture.data[4 * k + 3] = strongest * tones[k];
    }
    canvas.getContext("2d")?.putImageData(picture, 0, 0);
  }
}

/** @param {string} hex */
const channelsOf = (hex) => [1, 3, 5].map((start) => parseInt(hex.slice(start, start + 2), 16));
