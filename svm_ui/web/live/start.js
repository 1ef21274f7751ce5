/** Joins a widget's modules to Streamlit's component lifecycle. */

import { Channel } from "./channel.js";
import { usePlotly } from "./plot.js";
import { applyPalette } from "./theme.js";

/**
 * @typedef {object} View What a widget's main.js builds on its markup.
 * @property {(name: string, value: any) => void} update Show a part that has changed.
 * @property {() => void} [settle] Every operation sent so far has been answered.
 * @property {() => void} [dispose]
 *
 * @typedef {(root: HTMLElement, channel: Channel) => View} Connect
 */

/** Widgets outlive their page, so that operations still on their way survive a visit elsewhere. */
const widgets = /** @type {Map<string, LiveWidget>} */ (new Map());

const RERUN_AFTER_MS = 200;

class LiveWidget {
  #frame = document.createElement("div");
  #root = Object.assign(document.createElement("div"), { className: "live" });
  #offline = Object.assign(document.createElement("p"), { className: "offline", hidden: true });
  #channel = new Channel();
  /** @type {Record<string, any>} */ #parts = {};
  /** @type {View | undefined} */ #view;
  #rerunPage = () => {};
  #rerunTimer = 0;
  #connect;

  /** @param {Connect} connect */
  constructor(connect) {
    this.#connect = connect;
    this.#frame.append(this.#root, this.#offline);
    this.#channel.onReply = (changed) => this.#show(changed);
    this.#channel.onOffline = (isOffline) => this.#offline.toggleAttribute("hidden", !isOffline);
  }

  /** @param {any} component Streamlit calls this after every run and change of theme. */
  render({ parentElement, data, setStateValue }) {
    if (this.#frame.parentElement !== parentElement) parentElement.append(this.#frame);
    this.#offline.textContent = data.offline;
    this.#rerunPage = () =>
      data.rerunOnChange && this.#root.isConnected && setStateValue("revision", Date.now());
    if (this.#view) applyPalette(this.#root, this.#parts.palette);
    this.#channel.greet(data.token);
  }

  /** @param {Record<string, any>} changed */
  #show(changed) {
    Object.assign(this.#parts, changed);
    if (changed.revision) {
      clearTimeout(this.#rerunTimer);
      this.#rerunTimer = setTimeout(() => this.#rerunPage(), RERUN_AFTER_MS);
    }
    if (changed.markup || !this.#view) {
      this.#view?.dispose?.();
      applyPalette(this.#root, this.#parts.palette);
      this.#root.innerHTML = this.#parts.markup;
      this.#view = this.#connect(this.#root, this.#channel);
      changed = this.#parts;
    }
    for (const [name, value] of Object.entries(changed)) this.#view?.update(name, value);
    if (this.#channel.isIdle) this.#view?.settle?.();
  }
}

const loading = /** @type {Map<string, Promise<unknown>>} */ (new Map());

/** @param {"script" | "link"} tag @param {string} url */
function loadOnce(tag, url) {
  const attributes = tag === "script" ? { src: url } : { href: url, rel: "stylesheet" };
  const load = () =>
    new Promise((onload, onerror) => {
      const element = Object.assign(document.createElement(tag), attributes, { onload, onerror });
      document.head.append(element);
    });
  if (!loading.has(url)) loading.set(url, load());
  return loading.get(url);
}

/**
 * Load what a kind of widget needs, and return the function that Streamlit will call.
 * @param {string} plotlyUrl @param {string} kind
 */
export async function start(plotlyUrl, kind) {
  const beside = (/** @type {string} */ path) => new URL(path, import.meta.url).href;
  const [{ connect }] = await Promise.all([
    import(`../${kind}/main.js`),
    loadOnce("script", plotlyUrl).then(usePlotly),
    loadOnce("link", beside("controls.css")),
    loadOnce("link", beside(`../${kind}/main.css`)),
  ]);
  return (/** @type {any} */ component) => {
    const widget = widgets.get(component.key) ?? new LiveWidget(connect);
    widgets.set(component.key, widget);
    widget.render(component);
  };
}
