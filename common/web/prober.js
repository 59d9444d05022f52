// Sends the core's probes over a link, and passes their answers back.

const PROBE_BYTES = 16;

export class Prober {
  #timer = 0;
  #core;
  #link;

  /**
   * @param {import('./core.js').Core} core
   * @param {import('./link.js').Link} link
   */
  constructor(core, link) {
    this.#core = core;
    this.#link = link;
    core.driver.drop = () => link.retry(0);
  }

  #message() {
    return this.#core.array(Uint8Array, this.#core.call.clock_message(), PROBE_BYTES);
  }

  #probe() {
    const request = this.#message();
    const waitMs = this.#core.call.clock_probe(performance.now());
    this.#link.sendRaw(request);
    this.#timer = setTimeout(() => this.#probe(), waitMs);
    this.#core.call.clock_update(performance.now());
  }

  /** Once the core follows an epoch. It does nothing while it runs. */
  start() {
    this.#timer ||= setTimeout(() => this.#probe());
  }

  /**
   * @param {ArrayBuffer} bytes
   * @param {number} arrivedMs
   */
  take(bytes, arrivedMs) {
    if (bytes.byteLength !== PROBE_BYTES) return;
    this.#message().set(new Uint8Array(bytes));
    if (this.#core.call.clock_answer(arrivedMs)) this.#core.call.clock_update(arrivedMs);
  }

  /** When the link has closed. */
  stop() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#core.call.speaker_disconnect();
  }
}
