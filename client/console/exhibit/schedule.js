import { call, explain } from '../../../common/web/control/api.js';
import { Poll } from '../../../common/web/control/poll.js';

const LOOK_MS = 2000;

/**
 * @typedef {{song?: string, arrangement?: string, repeat?: number, weight?: number, pause_s?: number | number[]}} Item
 *   as the config has it
 * @typedef {{date: string, rule: string | null, periods: [number, number][]}} Day in minutes from midnight
 * @typedef {{hours: {days: string, times: string}[], fade_s: number, week: Day[], playlist: Item[],
 *            warnings: (string | null)[], shuffle: boolean, cross_fade_s: number, seed: number | null}} ScheduleAnswer
 */

/** @param {Item[]} playlist */
export const hasWeights = (playlist) => playlist.some(({ weight = 1 }) => weight > 1);

/** The chosen session's opening hours and playlist. */
export class Schedule {
  /** @type {ScheduleAnswer | undefined} */
  latest;
  /** The path of the session that it is of. */
  path = '';
  poll = new Poll(async () => {
    await this.#request('GET').catch(() => {}); // the event stream reports a server that is away
    return LOOK_MS;
  });

  /** The last answer, without edits that are on their way. @type {ScheduleAnswer | undefined} */
  #answered;
  #unanswered = 0;
  #room;
  #onChange;

  /**
   * @param {import('../room.js').Room} room
   * @param {() => void} onChange
   */
  constructor(room, onChange) {
    this.#room = room;
    this.#onChange = onChange;
  }

  /** Resolves to why it was not saved, or to nothing. @type {(what: string, body: object) => Promise<string>} */
  async change(what, body) {
    try {
      await this.#request('PATCH', body, what);
      return '';
    } catch (error) {
      await this.#request('GET').catch(() => {
        this.latest = this.#answered;
        this.#onChange();
      });
      return `Not saved. ${explain(error)}`;
    }
  }

  /** The next edit builds on this one, even before the answer. @param {Item[]} playlist */
  changePlaylist(playlist) {
    const was = this.latest?.playlist;
    if (this.latest) this.latest = { ...this.latest, playlist };
    // Weights alone turn shuffle on, and it is not to go off with the last of them.
    const shuffle = (was && hasWeights(was) && !hasWeights(playlist)) || undefined;
    return this.change('the change to the playlist', { playlist, was, shuffle });
  }

  /** @type {(method: string, body?: object, what?: string) => Promise<void>} */
  async #request(method, body, what = '') {
    const [{ edits }, path] = [this.#room.exhibit, this.#room.path];
    this.#unanswered++;
    const answer = await edits
      .inTurn(async () => edits.note(what, await call(method, `${path}/schedule`, body)))
      .finally(() => this.#unanswered--);
    this.#answered = answer;
    if (this.#unanswered) return;
    [this.latest, this.path] = [answer, path];
    this.#onChange();
  }
}
