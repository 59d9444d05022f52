import { downloadJson } from '../../common/web/download.js';

const PATIENCE_MS = 2000;
const AGAIN_MS = 3000;

/** Finds out whether the server answers plain requests, while its WebSocket does not. */
export class HostCheck {
  /** @type {{local_name?: string} | null | undefined} */
  #answer;
  #dueMs = 0;

  /** Call it often. The server's latest answer; null if it gave none, and undefined until that is known. */
  look() {
    if (performance.now() > this.#dueMs) this.#ask();
    return this.#answer;
  }

  async #ask() {
    this.#dueMs = performance.now() + AGAIN_MS;
    const silence = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, null));
    this.#answer = await Promise.race([downloadJson('qr').catch(() => null), silence]);
  }
}
