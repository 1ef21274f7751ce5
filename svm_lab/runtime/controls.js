/** Wires the controls of controls.html: they report changes, and Python sets them. */

import { find, findAll, newGesture } from "./dom.js";

/**
 * @typedef {object} ControlState
 * @property {Record<string, any>} values
 * @property {string[]} hidden
 * @property {Record<string, boolean>} enabled
 */

/** Make each [data-action] send its action. @param {HTMLElement} root @param {import("./channel.js").Send} send */
export function connectButtons(root, send) {
  root.onclick = (/** @type {any} */ event) => {
    const { action, arguments: json } = event.target.closest("[data-action]")?.dataset ?? {};
    if (action) send({ type: action, ...JSON.parse(json) });
  };
}

export class Controls {
  /** @type {ControlState | null} */ #state = null;
  /** @type {HTMLInputElement | null} */ #beingTyped = null;
  /** @type {string | null} */ #slide = null;
  #root;
  #send;

  /**
   * @param {HTMLElement} root
   * @param {(action: import("./channel.js").Action, gesture?: string) => void} send One slide is one gesture.
   */
  constructor(root, send) {
    this.#root = root;
    this.#send = send;
    for (const form of findAll(root, "[data-controls]")) {
      form.oninput = (/** @type {any} */ event) => this.#onInput(event.target);
      form.onchange = (/** @type {any} */ event) => this.#onChange(event.target);
    }
  }

  /** @param {HTMLInputElement} input */
  #onInput(input) {
    if (input.type === "text") this.#beingTyped = input;
    if (input.type !== "range") return;
    const position = input.valueAsNumber;
    const value = "log" in input.dataset ? Number((10 ** position).toPrecision(2)) : position;
    find(this.#root, `[type=text][name=${input.name}]`).value = value;
    this.#slide ??= newGesture();
    this.#send({ type: "set", name: input.name, value }, this.#slide);
  }

  /** @param {HTMLInputElement} input */
  #onChange(input) {
    this.#slide = this.#beingTyped = null;
    if (input.type === "range") return;
    const value = input.type === "checkbox" ? input.checked : input.value;
    this.#send({ type: "set", name: input.name, value });
  }

  /** @param {ControlState} state */
  update(state) {
    this.#state = state;
    for (const control of findAll(this.#root, "[data-control]")) {
      const isHidden = state.hidden.includes(control.dataset.control);
      control.toggleAttribute("hidden", isHidden);
      if (control.matches("option")) control.disabled = isHidden; // Safari shows hidden ones.
    }
  }

  /** Show Python's values. This waits for quiet, so as not to pull a slider out of the hand. */
  settle() {
    if (!this.#state) return;
    const { values, enabled } = this.#state;
    for (const input of findAll(this.#root, "[data-controls] [name]")) {
      if (!(input.name in values)) continue;
      const isInUse = input === this.#beingTyped || (this.#slide && input.type === "range");
      if (!isInUse || input !== document.activeElement) setInput(input, values[input.name]);
    }
    for (const button of findAll(this.#root, "[data-action]")) {
      // Only dimmed: a click that arrives before this state catches up must still count.
      button.ariaDisabled = enabled[button.dataset.action] === false ? "true" : null;
    }
  }
}

/** @param {HTMLInputElement} input @param {any} value */
function setInput(input, value) {
  if (input.type === "checkbox") input.checked = value;
  else if (input.type === "radio") input.checked = input.value === value;
  else if ("log" in input.dataset) {
    input.value = String(Math.log10(value));
    input.ariaValueText = String(value);
  } else if (input.value !== String(value)) input.value = value;
}
