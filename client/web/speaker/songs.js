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

  /**
   * A manifest that came with a state.
   * @param {string} hash
   * @param {string} text
   */
  take(hash, text) {
    try {
      if (!this.#byHash.has(hash)) this.#add(hash, JSON.parse(text));
    } catch {
      // need() will fetch it, and tell of the failure.
    }
  }

  /**
   * @param {string} hash
   * @param {import('./song.js').Manifest} manifest
   */
  #add(hash, manifest) {
    const song = new Song(this.#core, this.#all.length + 1, `songs/${hash}`, manifest);
    this.#all.push(song);
    this.#byHash.set(hash, song);
  }

  /** @param {string} hash */
  async #fetch(hash) {
    this.#byHash.set(hash, null);
    try {
      this.#add(hash, await downloadJson(`songs/${hash}/song.json`));
      this.failing = false;
    } catch {
      this.failing = true;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      this.#byHash.delete(hash);
    }
    this.#askAgain();
  }
}
