// Decodes in a Worker, so that neither the queue nor the picture waits for it.

// Browsers are slow to collect what decodes and downloads leave behind. Ending the Worker frees it at once.
const DECODE_GARBAGE_MB = 2;
const FETCH_GARBAGE_MB = 0.25;
const MAX_GARBAGE_MB = 6;

export class Decoder {
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Map<number, {resolve: (samples: Int16Array) => void, reject: (error: Error) => void}>} */
  #jobs = new Map();
  #lastId = 0;
  #garbageMb = 0;

  constructor() {
    this.#start();
  }

  #start() {
    const worker = new Worker(new URL('./decoder_worker.js', import.meta.url));
    worker.onmessage = ({ data: { id, samples, error } }) => {
      if (error) this.#jobs.get(id)?.reject(new Error(error));
      else this.#jobs.get(id)?.resolve(samples);
      this.#jobs.delete(id);
      if (this.#garbageMb < MAX_GARBAGE_MB || this.#jobs.size) return;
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
    this.#garbageMb = 0;
    return (this.#worker = worker);
  }

  /**
   * @param {ArrayBuffer} bytes handed over
   * @param {import('../../../common/web/decode.js').Cut} cut
   * @returns {Promise<Int16Array>}
   */
  decode(bytes, cut) {
    return this.#run({ bytes, cut }, [bytes], DECODE_GARBAGE_MB);
  }

  /**
   * Brings a file into the browser's cache.
   * @param {string} address relative to the page
   */
  async fetchAhead(address) {
    await this.#run({ address: new URL(address, location.href).href }, [], FETCH_GARBAGE_MB);
  }

  /** @type {(job: object, transfer: Transferable[], garbageMb: number) => Promise<Int16Array>} */
  #run(job, transfer, garbageMb) {
    const id = ++this.#lastId;
    (this.#worker ?? this.#start()).postMessage({ id, ...job }, transfer);
    this.#garbageMb += garbageMb;
    return new Promise((resolve, reject) => this.#jobs.set(id, { resolve, reject }));
  }
}
