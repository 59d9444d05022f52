// Does the core's fetches, and keeps the names in each song for the screens.
import { download, downloadJson } from '../../../common/web/download.js';

/** @typedef {{folder: string, title: string, layers: string[], arrangements: string[]}} SongNames */
/** @typedef {{title: string, layers: {name: string}[], arrangements: {name: string}[]}} Manifest */
/** @typedef {import('../../../common/web/core.js').FetchOrder} FetchOrder */

/** Frees it now, where the browser can, instead of at the next collection. @param {ArrayBufferLike} buffer */
const discard = (buffer) => /** @type {{transfer?: (size: number) => void}} */ (buffer).transfer?.(0);

export class Downloads {
  /** @type {Map<number, SongNames>} */
  #songs = new Map();
  #core;
  #decoder;
  #now;

  /**
   * @param {import('../../../common/web/core.js').Core} core
   * @param {Pick<import('../audio/decoder.js').Decoder, 'decode' | 'fetchAhead'>} decoder
   */
  constructor(core, decoder, now = () => performance.now()) {
    this.#core = core;
    this.#decoder = decoder;
    this.#now = now;
    core.driver.fetch = (job, order) => this.#run(job, order);
    core.driver.forgetSong = (songId) => this.#songs.delete(songId);
  }

  /** @param {number} songId as a view gives it */
  withId(songId) {
    return /** @type {SongNames} */ (this.#songs.get(songId));
  }

  /** @type {(job: number, order: FetchOrder) => Promise<void>} */
  async #run(job, order) {
    const ok = await this.#get(job, order).catch(() => false);
    this.#core.call.fetch_finish(job, ok, this.#now());
  }

  /** @type {(job: number, order: FetchOrder) => Promise<boolean>} */
  async #get(job, { song, name, isAhead, text, cut }) {
    const address = `songs/${song}/${cut ? `${name}.opus` : 'song.json'}`;
    if (isAhead) return this.#decoder.fetchAhead(address).then(() => true);
    // After a failure, a damaged copy in the cache must not be the answer again.
    /** @type {RequestInit} */
    const options = { cache: this.#core.status().failedFetches % 2 ? 'reload' : 'default' };
    if (!cut) return this.#takeManifest(job, address, await (text ? JSON.parse(text) : downloadJson(address, options)));
    const samples = await this.#decoder.decode(await download(address, options), cut);
    const room = this.#core.call.fetch_make_room(job);
    if (room) this.#core.array(Int16Array, room, samples.length).set(samples);
    discard(samples.buffer);
    return Boolean(room);
  }

  /** @type {(job: number, address: string, manifest: Manifest) => boolean} */
  #takeManifest(job, address, manifest) {
    const songId = this.#core.call.fetch_take_manifest(job, this.#core.values.add(manifest));
    if (!songId) return false;
    const [layers, arrangements] = [manifest.layers, manifest.arrangements].map((all) => all.map(({ name }) => name));
    this.#songs.set(songId, { folder: address.replace(/[^/]*$/, ''), title: manifest.title, layers, arrangements });
    return true;
  }
}
