/** Entering and leaving presenter mode, and its keys. */

import { find, findAll } from "../../runtime/dom.js";

/** @type {Record<string, [string, number]>} */
const NUDGES = {
  ArrowUp: ["strength", 1],
  ArrowDown: ["strength", -1],
  "+": ["gamma", 1],
  "=": ["gamma", 1],
  "-": ["gamma", -1],
  k: ["kernel", 1],
};

/**
 * @param {HTMLElement} root @param {import("../../runtime/widget.js").Context} context
 * @param {import("../../runtime/channel.js").Send} send
 * @returns {(isOn: boolean) => void} Shows the mode that Python reports.
 */
export function connectPresenter(root, context, send) {
  const page = find(root, ".playground");
  const isOn = () => page.classList.contains("presenting");
  const turn = (/** @type {boolean} */ value) => {
    send({ type: "set", name: "presenter", value });
    /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
    // An embedding page may forbid the full screen. The window will then do.
    if (value) document.documentElement.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
  };

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const isTaken = /** @type {Element} */ (event.target).closest("input[type=text], textarea, select, dialog");
    if (isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    const nudge = isOn() && NUDGES[event.key];
    if (event.key === "p" || (event.key === "Escape" && isOn())) turn(!isOn());
    else if (nudge) send({ type: "nudge", name: nudge[0], by: nudge[1] });
    else return;
    event.preventDefault();
  }

  for (const button of findAll(root, "[data-presents]")) button.onclick = () => turn(!isOn());
  context.onKey(onKey);
  // In the full screen the browser keeps Escape for itself.
  const onFullScreenChange = () => !document.fullscreenElement && isOn() && turn(false);
  document.addEventListener("fullscreenchange", onFullScreenChange, { signal: context.signal });
  return (value) => page.classList.toggle("presenting", value);
}
