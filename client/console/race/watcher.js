// The console's own WebSocket to a race: its clock, its news and its sound.
/** @import { HostRace } from '../../../common/web/race/types.js' */
import { call } from '../../../common/web/control/api.js';
import { Core } from '../../../common/web/core.js';
import { download } from '../../../common/web/download.js';
import { Link } from '../../../common/web/link.js';
import { Prober } from '../../../common/web/prober.js';
import { Engines } from '../../../common/web/race/engines.js';
import { Game } from '../../../common/web/race/game.js';
import { observeOutput } from '../../../common/web/timestamps.js';

const JOINING_HZ = 100;
const STEADY_HZ = 8;

export class Watcher {
  /** @type {HostRace | null} */
  race = null;
  /** @type {string | undefined} whose cues are the race's sprites */
  songId;
  /** @type {AudioContext | null} */
  #context = null;
  #session = '';
  #link;

  /** @param {() => void} onNews */
  static async load(onNews) {
    const core = await Core.load(await download(new URL('./core.wasm', import.meta.url)));
    const send = (/** @type {BufferSource} */ bytes) => watcher.#link.sendRaw(bytes);
    /** @type {Watcher} */
    const watcher = new Watcher(core, await Game.load({ send, frameAt: core.call.clock_frame_at }), onNews);
    return watcher;
  }

  /**
   * @param {Core} core
   * @param {Game} game
   * @param {() => void} onNews
   */
  constructor(core, game, onNews) {
    this.game = game;
    this.#link = new Link(
      {
        opened: () => this.#showTicket(),
        message: (message) => {
          if (message.type !== 'race') return;
          this.race = message;
          core.call.clock_follow(message.epoch, JOINING_HZ, STEADY_HZ, performance.now());
          prober.start();
          onNews();
        },
        binary: (bytes, arrivedMs) => {
          prober.take(bytes, arrivedMs);
          game.take(bytes);
        },
        closed: () => prober.stop(),
      },
      () => `../s/${this.#session}/ws`,
    );
    const prober = new Prober(core, this.#link);
    /** @param {number} contextFrame */
    const heardFrame = (contextFrame) => {
      const seen = this.#context && observeOutput(this.#context);
      if (!this.#context || !seen) return NaN;
      return core.call.clock_frame_at(seen.heardMs + (1000 * (contextFrame - seen.frame)) / this.#context.sampleRate);
    };
    const findOutlet = () => this.race && this.#context && { input: this.#context.destination, heardFrame };
    Engines.start(game, '../', findOutlet, () => (this.race ? this.songId : undefined));
  }

  get sounds() {
    return Boolean(this.#context);
  }

  /** Turn it on in a handler of a click or a key. @param {boolean} on */
  setSound(on) {
    if (on === this.sounds) return;
    this.#context?.close();
    this.#context = on ? new AudioContext({ latencyHint: 'interactive' }) : null;
  }

  /** @param {string} session empty for none */
  follow(session) {
    if (session === this.#session) return;
    this.#session = session;
    this.race = null;
    this.game.hold(0);
    if (session) this.#link.open();
    else this.#link.close();
  }

  /** From any other console that has them. */
  takeKeyboardCars() {
    this.#link.send({ type: 'race', want: 'drive' });
  }

  async #showTicket() {
    try {
      this.#link.send({ type: 'watch', ...(await call('POST', `api/sessions/${this.#session}/race/ticket`)) });
    } catch {
      if (this.#session) this.#link.retry();
    }
  }
}
