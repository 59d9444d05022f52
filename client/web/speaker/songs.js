// The songs that the page has met, each fetched when a timeline first names it.
import { downloadJson } from '../../../common/web/download.js';
import { Song } from './song.js';

const RETRY_MS = 1000;

export class Songs {
  /** @type {Map<string, Song | null>} by the manifest's hash; null while it is on its way */
  #byHash = new Map();
  /** @type {Song[]} */
  #all = [];
  #core;
  #askAgain;
  failing = false;

  /**
   * @param {import('../../../common/web/core.js').Core} core
   * @param {() => void} askAgain called when need() may have a new answer
   */
  constructor(core, askAgain) {
    this.#core = core;
    this.#askAgain = askAgain;
  }

  /** @param {number} id */
  withId(id) {
    return this.#all[id - 1];
  }

  /** @param {string} hash */
  need(hash) {
    if (!this.#byHash.has(hash)) this.#fetch(hash);
    return this.#byHash.get(hash);
  }

  /** @param {string} hash */
  async #fetch(hash) {
    this.#byHash.set(hash, null);
    try {
      const manifest = await downloadJson(`songs/${hash}/song.json`);
      const song = new Song(this.#core, this.#all.length + 1, `songs/${hash}`, manifest);
      this.#all.push(song);
      this.#byHash.set(hash, song);
      this.failing = false;
    } catch {
      this.failing = true;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      this.#byHash.delete(hash);
    }
    this.#askAgain();
  }
}
