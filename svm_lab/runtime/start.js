/** Joins a widget's modules to Streamlit's component lifecycle. */

import { Address } from "./address.js";
import { Channel } from "./channel.js";
import { showRefusal } from "./controls.js";
import { connectDialogs } from "./dialogs.js";
import { building, fill, find, findAll } from "./dom.js";
import { keepState } from "./local-state.js";
import { usePlotly } from "./plot.js";
import { applyPalette } from "./theme.js";
import { Transfers } from "./transfers.js";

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
const POLL_MS = 250; // Often enough to look live, and seldom enough to leave the cores to the work.

class LiveWidget {
  #frame = document.createElement("div");
  #root = Object.assign(document.createElement("div"), { className: "live" });
  #status = Object.assign(document.createElement("p"), { className: "status", hidden: true });
  /** @type {Record<string, string>} */ #statusTexts = {};
  #statusTimer = 0;
  #storageKey = "";
  #channel = new Channel();
  #transfers = new Transfers(this.#channel);
  /** @type {Record<string, any>} */ #parts = {};
  /** @type {View | undefined} */ #view;
  #rerunPage = () => {};
  #pageDependsOnUs = false;
  #rerunTimer = 0;
  #lifetime = new AbortController();
  #address = new Address(this.#root, (value) => this.#channel.send({ type: "visit", value }));
  #connect;

  /** @param {Connect} connect */
  constructor(connect) {
    this.#connect = connect;
    this.#frame.append(this.#root, this.#status);
    this.#channel.onReply = (changed) => this.#show(changed);
    this.#channel.onForgotten = () => this.#rerunPage();
    this.#channel.onStatus = (status) => this.#showStatus(this.#statusTexts[status]);
    setInterval(() => this.#poll(), POLL_MS);
  }

  /** @param {any} component Streamlit calls this after every run and change of theme. */
  render({ parentElement, data, setStateValue }) {
    if (this.#frame.parentElement !== parentElement) parentElement.append(this.#frame);
    [this.#statusTexts, this.#storageKey] = [data.statusTexts, data.storageKey];
    document.documentElement.lang = data.language === "zh" ? "zh-CN" : data.language;
    if (data.cookie) document.cookie = data.cookie;
    this.#rerunPage = () => this.#root.isConnected && setStateValue("revision", Date.now());
    this.#pageDependsOnUs = data.rerunOnChange;
    if (this.#view) applyPalette(this.#root, this.#parts.palette);
    this.#channel.greet(data.token, sessionStorage.getItem(this.#storageKey));
    this.#address.read();
  }

  #poll() {
    const isDue = this.#parts.busy && this.#channel.isIdle && this.#root.isConnected;
    if (isDue) this.#channel.send({ type: "poll" });
  }

  /** Only a wait long enough to notice needs a word. @param {string | undefined} text */
  #showStatus(text) {
    clearTimeout(this.#statusTimer);
    if (this.#transfers.isShown && text === this.#statusTexts.busy) text = undefined;
    if (!text) return void this.#status.toggleAttribute("hidden", true);
    const show = () => Object.assign(this.#status, { textContent: text, hidden: false });
    this.#statusTimer = setTimeout(show, STATUS_AFTER_MS);
  }

  /** @param {Record<string, any>} changed */
  #show(changed) {
    const isSameMarkup = Boolean(this.#view) && changed.markup?.key === this.#parts.markup.key;
    Object.assign(this.#parts, changed);
    if (changed.leaving) this.#rerunPage();
    if ("address" in changed) this.#address.publish(changed.address);
    if (changed.memento) {
      sessionStorage.setItem(this.#storageKey, changed.memento);
      clearTimeout(this.#rerunTimer);
      if (this.#pageDependsOnUs) this.#rerunTimer = setTimeout(this.#rerunPage, RERUN_AFTER_MS);
    }
    if (changed.download) this.#transfers.receive(changed.download);
    const isKept = this.#view && !changed.markup;
    const view = isKept ? /** @type {View} */ (this.#view) : this.#build(isSameMarkup);
    for (const [name, value] of Object.entries(isKept ? changed : this.#parts)) {
      for (const section of findAll(this.#root, `[data-part=${name}]`)) fill(section, value ?? {});
      view.update(name, value);
    }
    if ("refusal" in changed) showRefusal(this.#root, changed.refusal?.text ?? "");
    if (this.#channel.isIdle) view.settle?.();
  }

  /** @param {boolean} isSameMarkup Whether only its language has changed. */
  #build(isSameMarkup) {
    const [root, send] = [this.#root, this.#channel.send.bind(this.#channel)];
    const [restore, hadFocus] = [keepState(root), root.contains(document.activeElement)];
    this.#view?.dispose?.();
    this.#lifetime.abort();
    building.signal = (this.#lifetime = new AbortController()).signal;
    applyPalette(root, this.#parts.palette);
    root.innerHTML = this.#parts.markup.html;
    connectDialogs(root, send);
    this.#transfers.connect(root);
    this.#view = this.#connect(root, this.#channel);
    if (isSameMarkup) restore();
    else if (hadFocus) find(root, "[tabindex]")?.focus({ preventScroll: true });
    if (!isSameMarkup && hadFocus) find(root, "[tabindex]")?.scrollIntoView();
    return this.#view;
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
    import(`../features/${{ board: 'playground', data: 'your_data' }[kind] ?? kind}/main.js`),
    loadOnce("script", plotlyUrl).then(usePlotly),
    loadOnce("link", beside("controls.css")),
    loadOnce("link", beside(`../features/${{ board: 'playground', data: 'your_data' }[kind] ?? kind}/main.css`)),
  ]);
  return (/** @type {any} */ component) => {
    // Not by `component.key`: that changes with every visit to the page.
    const widget = widgets.get(kind) ?? new LiveWidget(connect);
    widgets.set(kind, widget);
    widget.render(component);
  };
}
