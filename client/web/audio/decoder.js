// Decodes in a Worker, so that neither the queue nor the picture waits for it.

// Each decode leaves megabytes of garbage, which a Worker is slow to collect and which ending it frees at once.
const JOBS_PER_WORKER = 3;

export class Decoder {
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Map<number, {resolve: (samples: Int16Array) => void, reject: (error: Error) => void}>} */
  #jobs = new Map();
  #lastId = 0;
  #jobsDone = 0;

  constructor() {
    this.#start();
  }

  #start() {
    const worker = new Worker(new URL('./decoder_worker.js', import.meta.url));
    worker.onmessage = ({ data: { id, samples, error } }) => {
      if (samples) this.#jobs.get(id)?.resolve(samples);
      else this.#jobs.get(id)?.reject(new Error(error));
      this.#jobs.delete(id);
      if (++this.#jobsDone < JOBS_PER_WORKER || this.#jobs.size) return;
      worker.terminate();
      this.#start();
    };
    // Its script did not arrive, most likely. The next job tries again.
    worker.onerror = () => {
      worker.terminate();
      this.#worker = null;
      this.#jobs.forEach(({ reject }) => reject(new Error('the decoder did not start')));
      this.#jobs.clear();
    };
    this.#jobsDone = 0;
    return (this.#worker = worker);
  }

  /**
   * @param {ArrayBuffer} bytes handed over
   * @param {import('./decode.js').Cut} cut
   * @returns {Promise<Int16Array>}
   */
  decode(bytes, cut) {
    const id = ++this.#lastId;
    (this.#worker ?? this.#start()).postMessage({ id, bytes, cut }, [bytes]);
    return new Promise((resolve, reject) => this.#jobs.set(id, { resolve, reject }));
  }
}
