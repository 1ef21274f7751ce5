/** Joins a widget's modules to Streamlit's component lifecycle. */

import { Channel } from "./channel.js";
import { showRefusal } from "./controls.js";
import { connectDialogs } from "./dialogs.js";
import { fill, findAll } from "./dom.js";
import { bytesOf, connectUploads, save } from "./files.js";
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
const STATUS_AFTER_MS = 400;

class LiveWidget {
  #frame = document.createElement("div");
  #root = Object.assign(document.createElement("div"), { className: "live" });
  #status = Object.assign(document.createElement("p"), { className: "status", hidden: true });
  /** @type {Record<string, string>} */ #statusTexts = {};
  #statusTimer = 0;
  #storageKey;
  #channel = new Channel();
  /** @type {Record<string, any>} */ #parts = {};
  /** @type {View | undefined} */ #view;
  #rerunPage = () => {};
  #pageDependsOnUs = false;
  #rerunTimer = 0;
  #connect;

  /** @param {Connect} connect @param {string} kind */
  constructor(connect, kind) {
    this.#storageKey = `svm-lab ${kind}`;
    this.#connect = connect;
    this.#frame.append(this.#root, this.#status);
    this.#channel.onReply = (changed) => this.#show(changed);
    this.#channel.onForgotten = () => this.#rerunPage();
    this.#channel.onStatus = (status) => this.#showStatus(this.#statusTexts[status]);
  }

  /** @param {any} component Streamlit calls this after every run and change of theme. */
  render({ parentElement, data, setStateValue }) {
    if (this.#frame.parentElement !== parentElement) parentElement.append(this.#frame);
    this.#statusTexts = data.statusTexts;
    this.#rerunPage = () => this.#root.isConnected && setStateValue("revision", Date.now());
    this.#pageDependsOnUs = data.rerunOnChange;
    if (this.#view) applyPalette(this.#root, this.#parts.palette);
    this.#channel.greet(data.token, sessionStorage.getItem(this.#storageKey));
  }

  /** Only a wait long enough to notice needs a word. @param {string | undefined} text */
  #showStatus(text) {
    clearTimeout(this.#statusTimer);
    if (!text) return void this.#status.toggleAttribute("hidden", true);
    const show = () => Object.assign(this.#status, { textContent: text, hidden: false });
    this.#statusTimer = setTimeout(show, STATUS_AFTER_MS);
  }

  /** @param {Record<string, any>} changed */
  #show(changed) {
    Object.assign(this.#parts, changed);
    if (changed.memento) {
      sessionStorage.setItem(this.#storageKey, changed.memento);
      clearTimeout(this.#rerunTimer);
      if (this.#pageDependsOnUs) this.#rerunTimer = setTimeout(this.#rerunPage, RERUN_AFTER_MS);
    }
    if (changed.download) {
      save(changed.download.name, bytesOf(changed.download.base64));
      this.#channel.send({ type: "downloaded" });
    }
    const isKept = this.#view && !changed.markup;
    const view = isKept ? /** @type {View} */ (this.#view) : this.#build();
    for (const [name, value] of Object.entries(isKept ? changed : this.#parts)) {
      for (const section of findAll(this.#root, `[data-part=${name}]`)) fill(section, value ?? {});
      view.update(name, value);
    }
    if ("refusal" in changed) showRefusal(this.#root, changed.refusal?.text ?? "");
    if (this.#channel.isIdle) view.settle?.();
  }

  #build() {
    const [root, send] = [this.#root, this.#channel.send.bind(this.#channel)];
    this.#view?.dispose?.();
    applyPalette(root, this.#parts.palette);
    root.innerHTML = this.#parts.markup;
    connectDialogs(root, send);
    connectUploads(root, send);
    return (this.#view = this.#connect(root, this.#channel));
  }
}

const loading = /** @type {Map<string, Promise<unknown>>} */ (new Map());

/** @param {"script" | "link"} tag @param {string} url */
function loadOnce(tag, url) {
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
    // Not by `component.key`: that changes with every visit to the page.
    const widget = widgets.get(kind) ?? new LiveWidget(connect, kind);
    widgets.set(kind, widget);
    widget.render(component);
  };
}
