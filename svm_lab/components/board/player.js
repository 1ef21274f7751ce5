/** Decides which step is on show, and keeps the frames around it at hand. */

export const OPTIMUM = -1;

const FRAMES_A_SECOND = 40;
const LOOK_AHEAD = 48;
const FRAMES_KEPT = 300;

/**
 * @typedef {import("./painter.js").Frame} Frame
 *
 * @typedef {object} Playback See board.py.
 * @property {string} run Changes when the steps themselves do.
 * @property {string} appearance Changes when any frame would look different.
 * @property {number} step
 * @property {number | null} last Null until the run has been traced.
 * @property {boolean} playable
 * @property {Record<string, Frame>} frames
 *
 * @typedef {object} Source
 * @property {(step: number, want: number[]) => void} request Report the step and ask for frames.
 * @property {() => boolean} isBusy
 */

export class Player {
  step = OPTIMUM;
  /** @type {number | null} */ last = null;
  isPlaying = false;
  isPlayable = false;
  stepsPerSecond = 3;
  onChange = () => {};

  /** @type {Map<number, Frame>} */ #frames = new Map();
  /** @type {((last: number) => number)[]} Moves that wait to learn the run's length. */
  #deferred = [];
  #run = "";
  #appearance = "";
  #reported = OPTIMUM;
  #animation = 0;
  #painter;
  #source;

  /** @param {import("./painter.js").Painter} painter @param {Source} source */
  constructor(painter, source) {
    this.#painter = painter;
    this.#source = source;
  }

  /** @param {Playback} playback */
  load(playback) {
    if (playback.appearance !== this.#appearance) this.#frames.clear();
    if (playback.run !== this.#run) {
      this.last = null;
      if (!this.#source.isBusy() || !playback.playable) this.step = this.#reported = playback.step;
    }
    [this.#run, this.#appearance, this.isPlayable] = [playback.run, playback.appearance, playback.playable];
    this.last = playback.last ?? this.last;
    for (const [step, frame] of Object.entries(playback.frames)) this.#frames.set(Number(step), frame);
    for (const oldest of this.#frames.keys()) {
      if (this.#frames.size > FRAMES_KEPT) this.#frames.delete(oldest);
    }
    if (!playback.playable) [this.#deferred, this.isPlaying, this.step] = [[], false, OPTIMUM];
    this.refresh();
  }

  /** Go to a step that may depend on the last one's number. @param {(last: number) => number} where */
  seek(where) {
    this.#deferred.push(where);
    this.isPlaying = false;
    this.refresh();
  }

  /** From the optimum, forward starts the run and back enters it from the end. @param {number} count */
  advance(count) {
    this.seek((last) => (this.step !== OPTIMUM ? this.step : count > 0 ? 0 : last) + count);
  }

  leaveOptimum() {
    this.seek(() => Math.max(this.step, 0));
  }

  toggle() {
    if (this.isPlaying) return this.pause();
    this.#deferred.push((last) => (this.step === OPTIMUM || this.step >= last ? 0 : this.step));
    this.isPlaying = this.isPlayable;
    this.refresh();
    cancelAnimationFrame(this.#animation);
    this.#tick(performance.now() + this.#interval);
  }

  pause() {
    if (!this.isPlaying) return;
    this.isPlaying = false;
    this.#request([]);
    this.refresh();
  }

  /** Stop without a word to Python, which may have moved on to another scene. */
  halt() {
    this.isPlaying = this.isPlayable = false;
  }

  /** Paint the current step if its frame is here, and ask for what is missing. */
  refresh() {
    const last = this.last;
    if (!this.isPlayable) this.#deferred = [];
    if (last !== null) {
      for (const where of this.#deferred.splice(0)) this.step = Math.max(0, where(last));
      this.step = Math.min(this.step, last);
    }
    const frame = this.#frames.get(this.step);
    if (frame) this.#painter.show(frame);
    if (this.isPlayable && !this.#source.isBusy()) this.#fetch();
    this.onChange();
  }

  #fetch() {
    const missing = this.#upcoming().filter((step) => !this.#frames.has(step));
    const isUrgent = missing.includes(this.step) || missing.includes(this.#after(this.step));
    const isUnreported = !this.isPlaying && this.step !== this.#reported;
    if (isUrgent || isUnreported || this.#deferred.length || missing.length > LOOK_AHEAD / 3) {
      this.#request(missing);
    }
  }

  /** @param {number[]} want */
  #request(want) {
    this.#reported = this.step;
    this.#source.request(this.step, want);
  }

  #upcoming() {
    const steps = new Set([this.step]);
    for (let k = 0, step = this.step; this.isPlaying && k < LOOK_AHEAD; k++) {
      steps.add((step = this.#after(step)));
    }
    return [...steps];
  }

  /** Faster than the screen can show, play skips steps. */
  get #stride() {
    return Math.ceil(this.stepsPerSecond / FRAMES_A_SECOND);
  }

  get #interval() {
    return (1000 * this.#stride) / this.stepsPerSecond;
  }

  /** @param {number} step */
  #after(step) {
    return this.last === null || step === OPTIMUM ? step : Math.min(step + this.#stride, this.last);
  }

  /** @param {number} due */
  #tick(due) {
    this.#animation = requestAnimationFrame((now) => {
      if (!this.#painter.isOnScreen || this.step === this.last) this.pause();
      if (!this.isPlaying) return;
      const next = this.#after(this.step);
      due = Math.min(due, now + this.#interval); // The speed may have been raised.
      if (now < due - 4 || !this.#frames.has(next)) return this.#tick(due);
      this.step = next;
      this.refresh();
      this.#tick(Math.max(due + this.#interval, now));
    });
  }
}
