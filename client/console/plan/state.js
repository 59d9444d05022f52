/** @import { Speaker } from '../types.js' */
import { call, explain } from '../../../common/web/control/api.js';
import { notify } from '../../../common/web/control/notice.js';
import { Poll } from '../../../common/web/control/poll.js';
import { listWaitMs } from '../roster.js';

/**
 * @typedef {[number, number]} Point x to the right and y down
 *
 * @typedef {object} Output
 * @property {number} output
 * @property {string | null} name
 * @property {string | null} group
 * @property {number | number[] | null} channel
 * @property {string[]} layers
 * @property {'layers' | 'rest' | 'effects' | 'seat'} plays
 * @property {string | null} problem
 * @property {string | null} problem_code
 * @property {Point | null} position in metres
 * @property {number} gain_db
 * @property {number} delay_ms
 * @property {'normal' | 'inverted'} polarity
 * @property {number} high_pass_hz
 * @property {boolean} keep_awake
 *
 * @typedef {{key: string, name: string, speaker: Speaker | null, problem: string | null, problem_code: string | null,
 *            outputs: Output[]}} Entry
 *
 * @typedef {object} Spot one output of one listed speaker: a loudspeaker in the room
 * @property {string} key its path under the plan's
 * @property {number} ordinal from 1, through the whole plan
 * @property {string} name
 * @property {Entry} entry
 * @property {Output} output
 */

/** @param {Entry} entry */
export const isPresent = ({ speaker }) => speaker !== null && speaker.state !== 'away';

/** @type {Record<string, string>} by the code of a problem; the rest leave it silent */
const WORDS = {
  speaker_absent: 'Missing',
  wrong_session: 'Missing',
  wrong_protocol: 'Missing',
  card_silent: 'Faulty',
  too_few_channels: 'Faulty',
  muted: 'Muted',
  all_muted: 'Muted',
  loading: 'Joining',
  unsure: 'Unsure',
};

/** The server's judgement of an output, or else of a whole speaker, in a word and the colour of its lamp.
 * @param {{entry: Entry, output?: Output}} spot */
export function condition({ entry, output }) {
  const code = (output ?? entry).problem_code;
  if (code) return { word: WORDS[code] ?? 'Silent', lamp: ['loading', 'unsure'].includes(code) ? 'wait' : 'bad' };
  if (!isPresent(entry)) return { word: 'Off', lamp: 'wait' };
  if (entry.speaker?.twin) return { word: 'Cloned', lamp: 'wait' };
  if (output?.plays === 'effects') return { word: 'Effects only', lamp: 'good' };
  return { word: output?.plays === 'rest' ? 'Resting' : 'Working', lamp: 'good' };
}

/** @param {{problem: string | null}} judged */
export const describeProblem = ({ problem }) => (problem ? `It ${problem}.` : '');

/** @param {Output} output */
export const channelsOf = ({ channel }) => [channel ?? [1, 2]].flat();

/** A session's floor plan, and which spot of it the host has chosen. */
export class Plan {
  /** @type {Entry[]} */
  entries = [];
  /** @type {Speaker[]} */
  spares = [];
  /** @type {Spot[]} */
  spots = [];
  /** @type {string[]} the titles in its playlist */
  songs = [];
  /** @type {Spot | undefined} */
  chosen;
  /** The path of the session that all this is of. */
  path = '';
  poll = new Poll(() => this.#look());

  /** @type {Map<string, Spot>} by the key that a spot had before this console gave it another name or channel */
  #renamed = new Map();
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

  /** @param {Spot | undefined} spot */
  choose(spot) {
    this.chosen = this.spots.find(({ key }) => key === spot?.key);
    this.#onChange();
  }

  /** The spot as it is now known. @type {(spot: Spot) => Spot} */
  follow(spot) {
    return this.spots.find(({ key }) => key === spot.key) ?? this.#renamed.get(spot.key) ?? spot;
  }

  /** Of one output. Each of these tells the host of a failure, and resolves to false.
   * @type {(spot: Spot, changes: object) => Promise<boolean>} */
  change(spot, changes) {
    return this.#change(spot, ({ key }) => key, changes);
  }

  /** Of the speaker that it belongs to. @type {(spot: Spot, changes: object) => Promise<boolean>} */
  changeSpeaker(spot, changes) {
    return this.#change(spot, ({ entry }) => `/${entry.key}`, changes);
  }

  /**
   * @param {string} what for the Undo button
   * @param {string} method
   * @param {string} path under the plan's
   * @param {object} [body]
   */
  ask(what, method, path, body) {
    return this.#tell(this.#request(method, () => path, body, what));
  }

  /** @type {(spot: Spot, pathOf: (spot: Spot) => string, changes: object) => Promise<boolean>} */
  #change(spot, pathOf, changes) {
    const renames = 'name' in changes || 'channel' in changes;
    const path = () => pathOf(this.follow(spot));
    return this.#tell(this.#request('PATCH', path, changes, `the change to ${spot.name}`, renames));
  }

  /** @param {Promise<void>} request */
  async #tell(request) {
    try {
      await request;
      return true;
    } catch (error) {
      notify(explain(error).replace(/^"\w+": (.)/, (_, first) => first.toUpperCase()));
      return false;
    }
  }

  /** The path is worked out when its turn comes, after any renaming that was asked for before.
   * @type {(method: string, path: () => string, body?: object, what?: string, renames?: boolean) => Promise<void>} */
  #request(method, path, body, what = '', renames = false) {
    const [{ edits }, session] = [this.#room.exhibit, this.#room.path];
    return edits.inTurn(async () =>
      this.#take(edits.note(what, await call(method, `${session}/plan${path()}`, body)), session, renames),
    );
  }

  async #look() {
    await this.#request('GET', () => '').catch(() => {}); // the event stream reports a server that is away
    return listWaitMs(this.entries.length + this.spares.length);
  }

  /** @type {(answer: {speakers: Entry[], spares: Speaker[], songs: string[]}, path: string, renames: boolean) => void} */
  #take({ speakers, spares, songs }, path, renames) {
    const [was, before] = [path === this.path ? this.chosen : undefined, this.spots];
    [this.entries, this.spares, this.songs, this.path] = [speakers, spares, songs, path];
    this.spots = speakers
      .flatMap((entry) => entry.outputs.map((output) => ({ entry, output })))
      .map(({ entry, output }, index) => ({
        key: `/${entry.key}/outputs/${channelsOf(output)[0]}`,
        ordinal: index + 1,
        name: output.name ?? (entry.outputs.length > 1 ? `${entry.name} ${channelsOf(output)[0]}` : entry.name),
        entry,
        output,
      }));
    if (renames && before.length === this.spots.length)
      before.forEach(({ key }, index) => key === this.spots[index].key || this.#renamed.set(key, this.spots[index]));
    this.chosen = was && this.spots.find(({ key }) => key === this.follow(was).key);
    this.#onChange();
  }
}
