/** Reports the pointer in board units. What each tool does is in svm_ui/board/strokes.py. */

import { find, newGesture } from "../live/dom.js";

const REACH_PX = { mouse: 13, touch: 22 };

export class Editor {
  /** @type {{pointer: number, gesture: string} | null} */ #stroke = null;
  #tools;
  #echo;
  #plot;
  #send;

  /**
   * @param {HTMLElement} root @param {import("../live/plot.js").Plot} plot
   * @param {(op: import("../live/channel.js").Op) => void} send
   * @param {{start: () => void, stop: () => void}} picking
   */
  constructor(root, plot, send, picking) {
    this.#plot = plot;
    this.#send = send;
    this.#tools = find(root, ".toolbar").elements;
    this.#echo = find(root, ".cursor-echo");
    for (const tool of this.#tools.tool) {
      tool.onchange = tool.value === "pair" ? picking.start : picking.stop;
    }
    root.onkeydown = ({ key }) => {
      if (key === "Escape") this.#leavePairTool();
    };
    const surface = plot.holder;
    surface.addEventListener("pointerdown", (event) => this.#press(event));
    surface.addEventListener("pointermove", (event) => this.#report("move", event));
    surface.addEventListener("lostpointercapture", (event) => this.#release(event));
    surface.oncontextmenu = () => false;
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const scale = this.#plot.scale;
    if (this.#stroke || !scale || event.button === 1) return;
    this.#plot.holder.setPointerCapture(event.pointerId);
    this.#stroke = { pointer: event.pointerId, gesture: newGesture() };
    const label = Number(this.#tools.label.value);
    const isOtherClass = event.shiftKey || event.button === 2;
    this.#report("press", event, {
      tool: this.#tools.tool.value,
      label: isOtherClass ? (label === 1 ? -1 : 1) : label,
      reach: REACH_PX[event.pointerType === "touch" ? "touch" : "mouse"] / scale.x.perUnit,
    });
  }

  /** @param {PointerEvent} event */
  #release(event) {
    if (event.pointerId !== this.#stroke?.pointer) return;
    this.#send({ type: "release", gesture: this.#stroke.gesture });
    this.#stroke = null;
  }

  /** @param {string} type @param {PointerEvent} event @param {object} [details] */
  #report(type, event, details) {
    if (event.pointerId !== this.#stroke?.pointer) return;
    this.#send({ type, gesture: this.#stroke.gesture, at: this.#plot.dataAt(event), ...details });
    // Until the model answers, show that the gesture was felt.
    const [x, y] = this.#plot.pixelOf(event);
    this.#echo.style.translate = `${x}px ${y}px`;
    this.#echo.hidden = false;
  }

  #leavePairTool() {
    const [first] = this.#tools.tool;
    if (this.#tools.tool.value === "pair" && !first.closest("[hidden]")) first.click();
  }

  /** @param {boolean} hasSteps */
  settle(hasSteps) {
    this.#echo.hidden = true;
    if (!hasSteps) this.#leavePairTool();
    const tools = [...this.#tools.tool];
    const offered = tools.filter((tool) => !tool.closest("[hidden]") && (tool.value !== "pair" || tool.checked));
    if (!offered.some((tool) => tool.checked)) offered[0]?.click();
  }
}
