// Hands the microphone's samples to the port that it is sent, a few blocks at a time.

const CHUNK_FRAMES = 2048;
/** An AudioWorkletGlobalScope, for which TypeScript has no types. */
const scope = /** @type {any} */ (globalThis);

class Capture extends scope.AudioWorkletProcessor {
  #samples = new Float32Array(CHUNK_FRAMES);
  #count = 0;
  #afterGap = false;
  /** @type {MessagePort | undefined} */
  #worker;

  constructor() {
    super();
    this.port.onmessage = (/** @type {MessageEvent} */ { ports }) => ([this.#worker] = ports);
  }

  /** @param {Float32Array[][]} inputs */
  process([[block]]) {
    this.#afterGap ||= !block;
    if (!block) return true;
    this.#samples.set(block, this.#count);
    this.#count += block.length;
    if (this.#count + block.length <= CHUNK_FRAMES) return true;
    const samples = this.#samples.slice(0, this.#count);
    this.#worker?.postMessage({ samples, endMs: Date.now(), afterGap: this.#afterGap }, [samples.buffer]);
    this.#count = 0;
    this.#afterGap = false;
    return true;
  }
}

scope.registerProcessor('capture', Capture);
