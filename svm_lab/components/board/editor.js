/** Reports the pointer in board units. What each tool does is in strokes.py. */

import { find, newGesture } from "../../runtime/dom.js";
import { steerByKeys } from "./key-cursor.js";

const REACH_PX = { mouse: 13, touch: 22 };
const KEYBOARD = -1; // In place of a pointer's id.
const DRAGGING_TOOLS = ["move", "spray", ""];

/** The toolbar's controls, with the pair tool from the playback bar among them. @param {HTMLElement} root */
function toolsIn(root) {
  const toolbar = find(root, ".toolbar");
  toolbar.id = `tools-${Math.random()}`; // Another board on the page has a toolbar too.
  find(root, "[name=tool][value=pair]")?.setAttribute("form", toolbar.id);
  return toolbar.elements;
}

export class Editor {
  /** @type {{pointer: number, gesture: string} | null} */ #stroke = null;
  #tools;
  #echo;
  #plot;
  #send;

  /**
   * @param {HTMLElement} root @param {import("../../runtime/plot.js").Plot} plot
   * @param {import("../../runtime/channel.js").Send} send
   * @param {{start: () => void, stop: () => void}} picking
   */
  constructor(root, plot, send, picking) {
    this.#plot = plot;
    this.#send = send;
    this.#tools = toolsIn(root);
    this.#echo = find(root, ".cursor-echo");
    for (const tool of this.#tools.tool) {
      tool.onchange = tool.value === "pair" ? picking.start : picking.stop;
    }
    root.onkeydown = ({ key }) => {
      if (key === "Escape") this.#leavePairTool();
    };
    this.#followPointer(plot.holder);
    this.#followKeys(find(root, ".board"));
  }

  /** @param {HTMLElement} surface */
  #followPointer(surface) {
    surface.addEventListener("pointerdown", (event) => {
      if (event.button === 1) return;
      surface.setPointerCapture(event.pointerId);
      const reach = REACH_PX[event.pointerType === "touch" ? "touch" : "mouse"];
      this.#press(event.pointerId, this.#plot.pixelOf(event), event.shiftKey || event.button === 2, reach);
    });
    surface.addEventListener("pointermove", (event) => {
      if (this.#stroke) this.#report("move", event.pointerId, this.#plot.pixelOf(event));
    });
    surface.addEventListener("lostpointercapture", (event) => this.#release(event.pointerId));
    surface.oncontextmenu = () => false;
  }

  /** @param {HTMLElement} board */
  #followKeys(board) {
    steerByKeys(board, find(board, ".key-cursor"), {
      press: (pixel, isOtherClass) => {
        this.#press(KEYBOARD, pixel, isOtherClass, REACH_PX.touch);
        const holdsOn = DRAGGING_TOOLS.includes(this.#tools.tool.value);
        if (!holdsOn) this.#release(KEYBOARD);
        return holdsOn;
      },
      move: (pixel) => this.#report("move", KEYBOARD, pixel),
      release: () => this.#release(KEYBOARD),
    });
  }

  /** @param {number} pointer @param {number[]} pixel @param {boolean} isOtherClass @param {number} reach */
  #press(pointer, pixel, isOtherClass, reach) {
    const scale = this.#plot.scale;
    if (this.#stroke || !scale) return;
    this.#stroke = { pointer, gesture: newGesture() };
    const label = Number(this.#tools.label.value);
    this.#report("press", pointer, pixel, {
      tool: this.#tools.tool.value,
      label: isOtherClass ? (label === 1 ? -1 : 1) : label,
      reach: reach / scale.x.perUnit,
    });
  }

  /** @param {number} pointer */
  #release(pointer) {
    if (pointer !== this.#stroke?.pointer) return;
    this.#send({ type: "release", gesture: this.#stroke.gesture });
    this.#stroke = null;
  }

  /** @param {string} type @param {number} pointer @param {number[]} pixel @param {object} [details] */
  #report(type, pointer, [x, y], details) {
    const scale = this.#plot.scale;
    if (pointer !== this.#stroke?.pointer || !scale) return;
    this.#send({ type, gesture: this.#stroke.gesture, at: [scale.x.toData(x), scale.y.toData(y)], ...details });
    // Until the model answers, show that the gesture was felt.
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
    const [tools, isOffered] = [[...this.#tools.tool], (/** @type {Element} */ tool) => !tool.closest("[hidden]")];
    if (tools.some((tool) => tool.checked && isOffered(tool))) return;
    tools.find((tool) => isOffered(tool) && tool.value !== "pair")?.click();
  }
}
