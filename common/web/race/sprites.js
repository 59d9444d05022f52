// Keeps a race's sprites those of the song that is playing.
import { downloadJson } from '../download.js';
import { withSprites } from '../effects.js';

const RETRY_MS = 3000;
const FRAMES_PER_MS = 48;

export class Sprites {
  /** How long the longest lasts, once they have come. */
  longestMs = 0;
  #asked = '';
  #loaded = '';
  #restsUntilMs = 0;
  #game;
  #sessionUrl;
  #effects;

  /**
   * @param {import('./game.js').Game} game
   * @param {string} sessionUrl
   * @param {Uint8Array} effects from loadEffects(), whose own sprites play until the song's have come
   */
  constructor(game, sessionUrl, effects) {
    this.#game = game;
    this.#sessionUrl = sessionUrl;
    this.#effects = effects;
    this.#offer(effects);
  }

  /** Asks at each heat too, since a song's cues can change while its id stays. @param {string | undefined} songId */
  async follow(songId) {
    const occasion = `${songId} ${this.#game.heat.number}`;
    if (!songId || occasion === this.#asked || performance.now() < this.#restsUntilMs) return;
    this.#restsUntilMs = Infinity;
    try {
      await this.#load(await downloadJson(`${this.#sessionUrl}songs/${songId}/sprites`));
      [this.#asked, this.#restsUntilMs] = [occasion, 0];
    } catch {
      this.#restsUntilMs = performance.now() + RETRY_MS;
    }
  }

  /** @param {Parameters<typeof withSprites>[2]} list */
  async #load(list) {
    if (JSON.stringify(list) === this.#loaded) return;
    const { bytes, longestFrames } = await withSprites(this.#effects, this.#sessionUrl, list);
    this.#offer(bytes);
    this.longestMs = longestFrames / FRAMES_PER_MS;
    this.#loaded = JSON.stringify(list);
  }

  /** @param {Uint8Array} bank */
  #offer(bank) {
    const address = this.#game.call.sound_bank_room(bank.length);
    new Uint8Array(this.#game.buffer).set(bank, address);
  }
}
