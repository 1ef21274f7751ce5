/** The board as a PNG or SVG file. Plotly would leave out the canvas, so that becomes a layer. */

import { save } from "../../runtime/files.js";
import { toImage } from "../../runtime/plot.js";

const SIZE = { width: 800, height: 600 };

/**
 * @param {import("../../components/board/painter.js").Frame | null} frame @param {HTMLCanvasElement} canvas
 * @param {import("../../runtime/theme.js").Theme} theme @param {string} format
 */
export async function saveSnapshot(frame, canvas, theme, format) {
  const { model, board } = frame?.figures ?? {};
  if (!model || !board) return;
  const layout = { ...model.layout, paper_bgcolor: "$paper", images: frame?.shading ? [layerOf(canvas)] : [] };
  const figure = theme.coloured({ data: [...model.data, ...board.data], layout });
  const url = await toImage(figure, { ...SIZE, format, scale: 2 });
  save(`board.${format}`, await (await fetch(url)).blob());
}

/** As on the screen, half of each outer pixel hangs over the edge. @param {HTMLCanvasElement} canvas */
function layerOf(canvas) {
  const [sizex, sizey] = [canvas.width, canvas.height].map((pixels) => pixels / (pixels - 1));
  const place = { x: 0.5, y: 0.5, xanchor: "center", yanchor: "middle", sizex, sizey, sizing: "stretch" };
  return { source: canvas.toDataURL(), layer: "below", opacity: Number(getComputedStyle(canvas).opacity), ...place };
}
