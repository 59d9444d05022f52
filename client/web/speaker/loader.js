// Keeps the core's shelf stocked, and then fetches the rest of this seat's stems into the browser's cache.
import { download } from '../../../common/web/download.js';

const MAX_LOADS = 3;
const FAILURE_REST_MS = 500;
const FAILURES_WORTH_TELLING = 3;
// Downloads queue in front of probes, so fetching ahead lets the clock have a quiet start, and leaves gaps.
const QUIET_START_MS = 1500;
const AHEAD_REST_MS = 60;

/** @typedef {import('../../../common/web/core.js').SegmentKey} SegmentKey */

/** Frees it now, where the browser can, instead of at the next collection. @param {ArrayBufferLike} buffer */
const discard = (buffer) => /** @type {{transfer?: (size: number) => void}} */ (buffer).transfer?.(0);

/**
 * @param {import('../../../common/web/core.js').Core} core
 * @param {SegmentKey} key
 * @param {{channels: number, frames: number}} shape
 * @param {Int16Array} samples
 */
export function shelve(core, { songId, arrangement, layer, index }, { channels, frames }, samples) {
  const address = core.call.stock_add(songId, arrangement, layer, index, channels, frames);
  if (!address) return;
  core.array(Int16Array, address, samples.length).set(samples);
  core.call.stock_finish_adding();
}

export class Loader {
  /** @type {Set<string>} */
  #loading = new Set();
  #failures = 0;
  #restUntilMs = 0;
  #aheadAtMs = 0;
  #fetchingAhead = false;
  #prefetchCount = 0;
  #core;
  #songs;
  #decoder;

  /**
   * @param {import('../../../common/web/core.js').Core} core
   * @param {import('./songs.js').Songs} songs
   * @param {import('../audio/decoder.js').Decoder} decoder
   */
  constructor(core, songs, decoder) {
    this.#core = core;
    this.#songs = songs;
    this.#decoder = decoder;
  }

  get failing() {
    return this.#failures >= FAILURES_WORTH_TELLING;
  }

  /** How much of what this seat may play has been fetched, from 0 to 1. */
  get progress() {
    if (!this.#prefetchCount) return 0;
    return 1 - (this.#core.call.stock_prefetch_remaining() + Number(this.#fetchingAhead)) / this.#prefetchCount;
  }

  update() {
    const { call } = this.#core;
    const nowMs = performance.now();
    const needCount = call.stock_update(nowMs);
    if (nowMs < this.#restUntilMs) return;
    for (let need = 0; need < needCount && this.#loading.size < MAX_LOADS; need++) {
      const key = this.#core.segmentKey(call.stock_missing(need));
      if (key) this.#load(key);
    }
    if (!call.clock_playing_epoch()) this.#aheadAtMs = nowMs + QUIET_START_MS;
    if (!this.#loading.size && !this.#fetchingAhead && nowMs >= this.#aheadAtMs) this.#fetchAhead();
  }

  /** @param {SegmentKey} key */
  async #load(key) {
    const name = Object.values(key).join();
    if (this.#loading.has(name)) return;
    const segment = this.#songs.withId(key.songId).segment(key);
    if (!segment) return shelve(this.#core, key, { channels: 0, frames: 0 }, new Int16Array());
    this.#loading.add(name);
    try {
      // After a failure, a damaged copy in the cache must not be the answer again.
      const bytes = await download(segment.address, { cache: this.#failures % 2 ? 'reload' : 'default' });
      const samples = await this.#decoder.decode(bytes, segment.cut);
      shelve(this.#core, key, segment.cut, samples);
      discard(samples.buffer);
      this.#failures = 0;
    } catch {
      this.#failures++;
      this.#restUntilMs = performance.now() + FAILURE_REST_MS;
    }
    this.#loading.delete(name);
  }

  async #fetchAhead() {
    const { call } = this.#core;
    const before = call.stock_prefetch_remaining();
    const key = this.#core.segmentKey(call.stock_prefetch_next());
    if (!key) return;
    if (call.stock_prefetch_remaining() !== before - 1) this.#prefetchCount = call.stock_prefetch_remaining() + 1;
    const segment = this.#songs.withId(key.songId).segment(key);
    if (!segment) return;
    this.#fetchingAhead = true;
    try {
      await this.#decoder.fetchAhead(segment.address);
      this.#aheadAtMs = performance.now() + AHEAD_REST_MS;
    } catch {
      call.stock_prefetch_restart();
      this.#prefetchCount = 0;
      this.#aheadAtMs = performance.now() + QUIET_START_MS;
    }
    this.#fetchingAhead = false;
  }
}
