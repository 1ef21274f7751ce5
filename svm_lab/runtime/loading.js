/** Fetches what a feature needs, from wherever the host serves the files of assets.py. */

import { usePlotly } from "./plot.js";

/** Each file is loaded once, however many widgets use it. @type {Map<string, Promise<unknown>>} */
const loading = new Map();

/** @param {"script" | "link"} tag @param {string} path From the package's folder. */
function loadOnce(tag, path) {
  const url = new URL(`../${path}`, import.meta.url).href;
  const attributes = tag === "script" ? { src: url } : { href: url, rel: "stylesheet" };
  const loaded =
    loading.get(url) ??
    new Promise((onload, onerror) => {
      const element = Object.assign(document.createElement(tag), attributes, { onload, onerror });
      document.head.append(element);
    });
  loading.set(url, loaded);
  return loaded;
}

/** @param {string} name A folder in features/. @returns {Promise<import("./widget.js").Feature>} */
export async function loadFeature(name) {
  const [{ connect }] = await Promise.all([
    import(`../features/${name}/main.js`),
    loadOnce("script", "plotly.min.js").then(usePlotly),
    loadOnce("link", "runtime/controls.css"),
    loadOnce("link", `features/${name}/main.css`),
  ]);
  return { name, connect };
}
