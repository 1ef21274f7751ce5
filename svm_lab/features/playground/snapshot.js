/** The board as a PNG or SVG file. Plotly would leave out the canvas, so that becomes a layer. */

import { save } from "../../runtime/files.js";
import { toImage } from "../../runtime/plot.js";
import { colours } from "../../runtime/theme.js";

const SIZE = { width: 800, height: 600 };

/** @param {import("../../components/board/painter.js").Frame} frame @param {HTMLCanvasElement} canvas @param {string} format */
export async function saveSnapshot(frame, canvas, format) {
  const { model, board } = frame.figures;
  if (!model || !board) return;
  const layout = { ...model.layout, paper_bgcolor: colours.paper, images: frame.shading ? [layerOf(canvas)] : [] };
  const url = await toImage({ data: [...model.data, ...board.data], layout }, { ...SIZE, format, scale: 2 });
  save(`board.${format}`, await (await fetch(url)).blob());
}

/** As on the screen, half of each outer pixel hangs over the edge. @param {HTMLCanvasElement} canvas */
function layerOf(canvas) {
  const [sizex, sizey] = [canvas.width, canvas.height].map((pixels) => pixels / (pixels - 1));
  const place = { x: 0.5, y: 0.5, xanchor: "center", yanchor: "middle", sizex, sizey, sizing: "stretch" };
  return { source: canvas.toDataURL(), layer: "below", opacity: Number(getComputedStyle(canvas).opacity), ...place };
}
