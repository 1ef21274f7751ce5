/** A widget's half in the browser. A host makes one, puts its `root` on a page, and refreshes it. */

import { Channel } from "./channel.js";
import { connectButtons } from "./controls.js";
import { connectDialogs } from "./dialogs.js";
import { fill, find, findAll } from "./dom.js";
import { listenToKeys, takeKeysWhenUsed } from "./keys.js";
import { keepLocalState } from "./local-state.js";
import { Notices } from "./notices.js";
import { Theme } from "./theme.js";
import { Transfers } from "./transfers.js";

/**
 * @typedef {object} Host What a widget asks of the page that it is on. See also host.py.
 * @property {import("./channel.js").Transport} transport
 * @property {import("./channel.js").Storage} storage
 * @property {object} navigation
 * @property {() => string} navigation.page The page's address, without a fragment.
 * @property {(fragment: string) => void} navigation.showAddress
 * @property {() => void} navigation.leave Python's host has another page to show.
 * @property {(event: KeyboardEvent) => boolean} keepsKey Whether this key is for the host itself.
 *
 * @typedef {object} Context What a feature's code is given. It lasts as long as the markup.
 * @property {Channel} channel
 * @property {import("./channel.js").Send} send
 * @property {Theme} theme
 * @property {AbortSignal} signal Ends the listeners on objects that outlive the markup.
 * @property {(listener: (event: KeyboardEvent) => void) => void} onKey
 *
 * @typedef {object} View What a feature's main.js builds on its markup.
 * @property {(name: string, value: any) => void} update Show a part that has changed.
 * @property {() => void} [settle] Every action sent so far has been answered.
 *
 * @typedef {(root: HTMLElement, context: Context) => View} Connect
 * @typedef {{name: string, connect: Connect}} Feature
 */

const POLL_MS = 250; // Often enough to look live, and seldom enough to leave the cores to the work.

export class Widget {
  root = Object.assign(document.createElement("div"), { className: "live" });
  #notices = new Notices(this.root);
  #theme = new Theme(this.root);
  #lifetime = new AbortController();
  /** @type {Record<string, any>} */ #parts = {};
  /** @type {View | undefined} */ #view;
  #pollTimer = 0;
  #connect;
  #host;
  #channel;
  #transfers;

  /** @param {Feature} feature From `loadFeature`. @param {Host} host */
  constructor(feature, host) {
    this.root.dataset.feature = feature.name; // A feature's style sheets apply only under this.
    this.#connect = feature.connect;
    this.#host = host;
    this.#channel = new Channel(host.transport, host.storage);
    this.#channel.onReply = (changed) => this.#show(changed);
    this.#channel.onStatus = (status) => this.#showStatus(status);
    this.#transfers = new Transfers(this.#channel);
    takeKeysWhenUsed(this.root);
  }

  /** Call this at first, and whenever the theme or the Python side may have changed. */
  refresh() {
    if (this.#view) this.#theme.apply(this.#parts.palette);
    this.#channel.refresh();
  }

  /** The user has followed a link that ends in this fragment. @param {string} fragment */
  openAddress(fragment) {
    this.#channel.send({ type: "open-address", fragment });
  }

  /** @param {import("./channel.js").Status} status */
  #showStatus(status) {
    const hasOwnProgress = status === "busy" && this.#transfers.isShown;
    this.#notices.showStatus(hasOwnProgress ? undefined : this.#parts.markup?.waiting[status]);
  }

  /** @param {Record<string, any>} changed */
  #show(changed) {
    const isSameMarkup = Boolean(this.#view) && changed.markup?.key === this.#parts.markup.key;
    Object.assign(this.#parts, changed);
    if (changed.leaving) this.#host.navigation.leave();
    if ("address" in changed) this.#host.navigation.showAddress(changed.address);
    if (changed.saved) this.#host.storage.save(changed.saved);
    if (changed.download) this.#transfers.receive(changed.download);
    if (this.#parts.busy) this.#pollSoon();
    if (changed.markup) this.#build(isSameMarkup);
    for (const [name, value] of Object.entries(changed.markup ? this.#parts : changed)) {
      for (const section of findAll(this.root, `[data-part=${name}]`)) fill(section, value ?? {});
      this.#view?.update(name, value);
    }
    if ("refusal" in changed) this.#notices.showRefusal(changed.refusal);
    if (this.#channel.isIdle) this.#view?.settle?.();
  }

  #pollSoon() {
    this.#pollTimer ||= setTimeout(() => {
      this.#pollTimer = 0;
      if (this.#channel.isIdle && this.root.isConnected) this.#channel.send({ type: "refresh" });
    }, POLL_MS);
  }

  /** @param {boolean} isSameMarkup Whether only its language has changed. */
  #build(isSameMarkup) {
    const root = this.root;
    const [restore, hadFocus] = [keepLocalState(root), root.contains(document.activeElement)];
    this.#lifetime.abort();
    this.#lifetime = new AbortController();
    const context = this.#context(this.#lifetime.signal);
    this.#theme.apply(this.#parts.palette);
    root.innerHTML = this.#parts.markup.html;
    connectButtons(root, context.send);
    connectDialogs(root, context.send, this.#host.navigation.page);
    this.#transfers.connect(root);
    this.#view = this.#connect(root, context);
    if (isSameMarkup) restore();
    else if (hadFocus) find(root, "[tabindex]")?.focus({ preventScroll: true });
    if (!isSameMarkup && hadFocus) find(root, "[tabindex]")?.scrollIntoView();
  }

  /** @param {AbortSignal} signal @returns {Context} */
  #context(signal) {
    return {
      channel: this.#channel,
      send: (action) => this.#channel.send(action),
      theme: this.#theme,
      signal,
      onKey: (listener) => listenToKeys(this.root, (event) => this.#host.keepsKey(event) || listener(event), signal),
    };
  }
}
