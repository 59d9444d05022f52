/** @import { Speaker } from '../types.js' */
import { call, explain } from '../../../common/web/control/api.js';
import { notify } from '../../../common/web/control/notice.js';
import { Poll } from '../../../common/web/control/poll.js';
import { listWaitMs } from '../roster.js';
import { readiness } from '../speakers/row.js';

/**
 * @typedef {[number, number]} Point x to the right and y down
 *
 * @typedef {object} Output
 * @property {number} output
 * @property {string | null} name
 * @property {number | number[] | null} channel
 * @property {string[]} layers
 * @property {Point | null} position in metres
 * @property {number} gain_db
 * @property {number} delay_ms
 * @property {'normal' | 'inverted'} polarity
 * @property {number} high_pass_hz
 *
 * @typedef {{number: number, name: string, speaker: Speaker | null, problem: string | null, outputs: Output[]}} Entry
 *
 * @typedef {object} Spot one output of one listed speaker: a loudspeaker in the room
 * @property {string} key
 * @property {number} ordinal from 1, through the whole plan
 * @property {string} name
 * @property {Entry} entry
 * @property {Output} output
 */

/** @param {Entry} entry */
export const isPresent = ({ speaker }) => speaker !== null && speaker.state !== 'away';

/** Its health in a word, and the colour of its lamp. @param {Entry} entry */
export function condition({ speaker }) {
  if (!speaker || speaker.state === 'away') return { word: 'Missing', lamp: 'bad' };
  const [word, lamp] = readiness(speaker);
  if (lamp !== 'good') return { word, lamp };
  if (speaker.twin) return { word: 'Cloned', lamp: 'wait' };
  return { word: 'Working', lamp };
}

/** @param {Entry} entry */
export const describeProblem = ({ problem }) => (problem ? `It ${problem}.` : '');

/** A session's floor plan, and which spot of it the host has chosen. */
export class Plan {
  /** @type {Entry[]} */
  entries = [];
  /** @type {Speaker[]} */
  spares = [];
  /** @type {Spot[]} */
  spots = [];
  /** @type {Spot | undefined} */
  chosen;
  /** The path of the session that all this is of. */
  path = '';
  poll = new Poll(() => this.#look());

  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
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

  /** @type {(spot: Spot, changes: object) => Promise<boolean>} */
  change({ entry, output }, changes) {
    return this.ask('PATCH', `/${entry.number}`, { output: output.output, ...changes });
  }

  /**
   * Tells the host of a failure, and resolves to false.
   * @param {string} method
   * @param {string} path under the plan's
   * @param {object} [body]
   */
  async ask(method, path, body) {
    try {
      await this.#request(method, path, body);
      return true;
    } catch (error) {
      notify(explain(error));
      return false;
    }
  }

  /** One at a time, so that an old answer never replaces a newer one.
   * @type {(method: string, path: string, body?: object) => Promise<void>} */
  #request(method, path, body) {
    const session = this.#room.path;
    const done = this.#queue.then(async () => this.#take(await call(method, `${session}/plan${path}`, body), session));
    this.#queue = done.catch(() => {});
    return done;
  }

  async #look() {
    await this.#request('GET', '').catch(() => {}); // the event stream reports a server that is away
    return listWaitMs(this.entries.length + this.spares.length);
  }

  /** @type {(answer: {speakers: Entry[], spares: Speaker[]}, path: string) => void} */
  #take({ speakers, spares }, path) {
    const [was, countBefore] = [path === this.path ? this.chosen : undefined, this.entries.length];
    [this.entries, this.spares, this.path] = [speakers, spares, path];
    this.spots = speakers
      .flatMap((entry) => entry.outputs.map((output) => ({ entry, output })))
      .map(({ entry, output }, index) => ({
        key: `${entry.number}.${output.output}`,
        ordinal: index + 1,
        name: output.name ?? (entry.outputs.length > 1 ? `${entry.name} ${output.output}` : entry.name),
        entry,
        output,
      }));
    // Numbers shift when an entry goes, and names when one is renamed.
    const sameOutput = this.spots.filter(({ output }) => output.output === was?.output.output);
    const sameName = sameOutput.filter(({ entry }) => entry.name === was?.entry.name);
    const likely = sameName.length || speakers.length !== countBefore ? sameName : sameOutput;
    this.chosen = likely.find(({ key }) => key === was?.key) ?? sameName[0];
    this.#onChange();
  }
}
