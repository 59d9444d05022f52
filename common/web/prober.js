// Sends probes when the core asks for them. Their answers are also the only sure sign that the socket is alive.

const PROBE_BYTES = 16;
const DEAD_MS = 4000;
const DEAD_PROBES = 16; // two bursts, so that a page whose timers stood still does not blame the socket

/** @typedef {{joining_hz: number, steady_hz: number}} ProbeRate */

export class Prober {
  #timer = 0;
  #unanswered = 0;
  #answeredMs = 0;
  #core;
  #link;

  /**
   * @param {import('./core.js').Core} core
   * @param {import('./link.js').Link} link
   */
  constructor(core, link) {
    this.#core = core;
    this.#link = link;
  }

  #message() {
    return this.#core.array(Uint8Array, this.#core.call.clock_message(), PROBE_BYTES);
  }

  #probe() {
    if (++this.#unanswered > DEAD_PROBES && performance.now() - this.#answeredMs > DEAD_MS) {
      this.#link.retry(0);
      return;
    }
    const request = this.#message();
    const waitMs = this.#core.call.clock_probe(performance.now());
    this.#link.sendRaw(request);
    this.#timer = setTimeout(() => this.#probe(), waitMs);
  }

  /** @param {{epoch: number, speaker: ProbeRate}} state */
  follow({ epoch, speaker }) {
    this.#core.call.clock_follow(epoch, speaker.joining_hz, speaker.steady_hz, performance.now());
    if (this.#timer) return;
    this.#unanswered = 0;
    this.#answeredMs = performance.now();
    this.#timer = setTimeout(() => this.#probe());
  }

  /**
   * @param {ArrayBuffer} bytes
   * @param {number} arrivedMs
   */
  take(bytes, arrivedMs) {
    if (bytes.byteLength !== PROBE_BYTES) return;
    this.#message().set(new Uint8Array(bytes));
    if (!this.#core.call.clock_answer(arrivedMs)) return;
    this.#unanswered = 0;
    this.#answeredMs = arrivedMs;
  }

  stop() {
    clearTimeout(this.#timer);
    this.#timer = 0;
  }
}
