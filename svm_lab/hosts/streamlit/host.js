/** The browser's half of the Streamlit host: it joins a widget to a component that mount.py made. */

import { loadFeature } from "../../runtime/loading.js";
import { Widget } from "../../runtime/widget.js";
import { Address } from "./address.js";
import { Socket } from "./socket.js";

const RERUN_AFTER_MS = 200;
const TAKES_KEYS = "[data-testid=stDataFrame], #portal"; // The table of points, and its cell editor.

class MountedWidget {
  #socket = new Socket();
  /** What mount.py last sent. @type {any} */ #data = {};
  #rerunPage = () => {};
  #rerunTimer = 0;
  #widget;
  #address;

  /** @param {import("../../runtime/widget.js").Feature} feature */
  constructor(feature) {
    const widget = (this.#widget = new Widget(feature, this.#host()));
    this.#address = new Address(widget.root, (fragment) => widget.openAddress(fragment));
    this.#socket.onForgotten = () => this.#rerunPage(); // A run makes a new session.
    this.#socket.onDropped = () => widget.refresh();
  }

  /** @returns {import("../../runtime/widget.js").Host} */
  #host() {
    return {
      transport: (request) => this.#socket.exchange(request),
      storage: {
        load: () => sessionStorage.getItem(this.#data.storageKey),
        save: (state) => this.#save(state),
      },
      navigation: {
        page: () => location.origin + location.pathname,
        showAddress: (fragment) => this.#address.publish(fragment),
        leave: () => this.#rerunPage(),
      },
      keepsKey: ({ target }) => Boolean(/** @type {Element} */ (target).closest(TAKES_KEYS)),
    };
  }

  /** @param {string} state */
  #save(state) {
    sessionStorage.setItem(this.#data.storageKey, state);
    clearTimeout(this.#rerunTimer);
    if (this.#data.rerunOnChange) this.#rerunTimer = setTimeout(this.#rerunPage, RERUN_AFTER_MS);
  }

  /** @param {any} component Streamlit calls this after every run and change of theme. */
  render({ parentElement, data, setStateValue }) {
    const root = this.#widget.root;
    // After a restart with newer code, the widget of the older code is still there.
    if (root.parentElement !== parentElement) parentElement.replaceChildren(root);
    [this.#data, this.#socket.token] = [data, data.token];
    document.documentElement.lang = data.language === "zh" ? "zh-CN" : data.language;
    if (data.cookie) document.cookie = data.cookie;
    this.#rerunPage = () => root.isConnected && setStateValue("revision", Date.now());
    this.#widget.refresh();
    this.#address.read();
  }
}

/**
 * Widgets outlive their page, so that actions still on their way survive a visit elsewhere.
 * @type {Map<string, MountedWidget>}
 */
const mounted = new Map();

/** Load a feature, and return the function that Streamlit will call. @param {string} name */
export async function start(name) {
  const feature = await loadFeature(name);
  return (/** @type {any} */ component) => {
    // Not by `component.key`: that changes with every visit to the page.
    const key = `${name} ${component.data.storageKey}`;
    const widget = mounted.get(key) ?? new MountedWidget(feature);
    mounted.set(key, widget);
    widget.render(component);
  };
}
