// The way into a race. Only this is part of the page: the game is fetched when the phone gets a part in one.
/** @import { GuestRace } from '../../../common/web/race/types.js' */
import { byId, setText } from '../../../common/web/dom.js';

const RETRY_MS = 2000;
const [MIN_PIXELS, MAX_PIXELS] = [120, 8000];

/** @param {number} pixels */
const side = (pixels) => Math.min(Math.max(Math.round(pixels), MIN_PIXELS), MAX_PIXELS);

export class Door {
  /** @type {GuestRace | null} */
  race = null;
  raceAtMs = 0;
  /** @type {import('./screen.js').RaceScreen | null} */
  #screen = null;
  #loadAtMs = 0;
  #tries = 0;
  #toldShape = '';
  #button = byId('join-race');

  /**
   * @param {import('../../../common/web/core.js').Core} core
   * @param {import('../speaker/follower.js').Follower} follower
   * @param {import('../audio/output.js').Output} output
   */
  constructor(core, follower, output) {
    this.core = core;
    this.follower = follower;
    this.output = output;
    follower.handlers.race = (race) => {
      [this.race, this.raceAtMs] = [race, performance.now()];
      this.#tellShape();
    };
    this.#button.onclick = () =>
      this.wish({ want: this.race?.you.queue || this.race?.you.drives_next ? 'watch' : 'drive' });
  }

  /** The server answers with all that it has of the race. @param {{want?: string, move?: number}} [wish] */
  wish(wish) {
    this.follower.link.send({ type: 'race', width: side(innerWidth), height: side(innerHeight), ...wish });
  }

  /** Brings the button up to date, and returns the race's screen if that is the one to show. */
  show() {
    const isOpen = Boolean(this.follower.state?.session.race);
    if (!isOpen || this.race?.epoch !== this.follower.state?.epoch) this.race = null;
    if (!this.race || !this.follower.connected) this.#toldShape = '';
    const you = this.race?.you;
    this.#button.hidden = !isOpen;
    setText(
      this.#button,
      you?.queue ? `Number ${you.queue} in the queue` : you?.drives_next ? 'You drive next' : 'Join the race',
    );
    if (!you?.stays) return null;
    this.#tellShape();
    if (you.lane) this.output.quicken();
    if (performance.now() > this.#loadAtMs) this.#load();
    return (you.screen || you.lane) && this.#screen?.isReady ? this.#screen : null;
  }

  #tellShape() {
    const shape = `${innerWidth} ${innerHeight}`;
    if (shape === this.#toldShape || !this.follower.connected) return;
    this.#toldShape = shape;
    this.wish();
  }

  async #load() {
    this.#loadAtMs = Infinity;
    try {
      // A browser remembers a failed import by its address.
      const address = `${new URL('./screen.js', import.meta.url)}${this.#tries++ ? `?${this.#tries}` : ''}`;
      this.#screen = await (await import(address)).RaceScreen.open(this);
      this.wish();
    } catch {
      this.#loadAtMs = performance.now() + RETRY_MS;
    }
  }
}
