// The way into a race. Only this is part of the page: the game is fetched when the phone gets a part in one.
/** @import { GuestRace } from '../../../common/web/race/types.js' */
import { byId, element, setText } from '../../../common/web/dom.js';
import { dropDoubleTaps } from '../../../common/web/double_tap.js';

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
  #hasFailed = false;
  #node = byId('race-door');
  #join = element('button', {}, 'Join the race');
  #status = element('p', { role: 'status' });
  #leave = element('button', { class: 'minor' }, 'Leave the race');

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
    this.#join.onclick = () => this.wish({ want: 'drive' });
    this.#leave.onclick = () => this.wish({ want: 'leave' });
    this.#node.append(this.#join, this.#status, this.#leave);
    dropDoubleTaps('.race, .race-door');
    // A hidden page may have been cut off and missed news, which the answer to its shape brings.
    document.addEventListener('visibilitychange', () => (this.#toldShape = ''));
  }

  /** The server answers with all that it has of the race. @param {{want?: string, move?: number}} [wish] */
  wish(wish) {
    this.follower.link.send({ type: 'race', width: side(innerWidth), height: side(innerHeight), ...wish });
  }

  /** Brings the buttons up to date, and returns the race's screen if that is the one to show. */
  show() {
    const isOpen = Boolean(this.follower.state?.session.race);
    if (!isOpen || this.race?.epoch !== this.follower.state?.epoch) this.race = null;
    if (!this.race || !this.follower.connected) this.#toldShape = '';
    const you = this.race?.you;
    this.#node.hidden = !isOpen;
    this.#join.hidden = Boolean(you?.stays);
    this.#status.hidden = this.#leave.hidden = !you?.stays;
    this.#join.disabled = this.#leave.disabled = !this.follower.connected;
    setText(this.#status, you?.stays ? this.#describe(you) : '');
    if (!you?.stays) return null;
    this.#tellShape();
    if (you.lane) this.output.quicken();
    if (performance.now() > this.#loadAtMs) this.#load();
    return (you.screen || you.lane) && this.#screen?.isReady ? this.#screen : null;
  }

  /** @param {GuestRace['you']} you */
  #describe({ screen, lane, queue }) {
    if (!this.#screen && this.#hasFailed) return 'The race did not load. Trying again…';
    if (screen || lane) return 'Loading the race…';
    return queue ? `Number ${queue} in the queue` : 'You drive next';
  }

  #tellShape() {
    const shape = `${innerWidth} ${innerHeight}`;
    const isTyping = document.activeElement instanceof HTMLInputElement; // a keyboard may have shrunk the window
    if (shape === this.#toldShape || !this.follower.connected || (isTyping && this.#toldShape)) return;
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
      this.#hasFailed = true;
      this.#loadAtMs = performance.now() + RETRY_MS;
    }
  }
}
