/** @import { Point } from './plan/state.js' */
import { call } from '../../common/web/control/api.js';
import { Poll } from '../../common/web/control/poll.js';

const [LOOK_MS, MOVING_LOOK_MS] = [1000, 250];

/**
 * @typedef {object} Place of a layer or a cue
 * @property {string} name
 * @property {Point[]} path as the config has it: no points, a position, or a path
 * @property {number | null} seconds
 * @property {number} width_m
 * @property {Point | null} moved_to where a live move has put it
 */

/** As the server compares the names of sounds. @type {(a: string, b: string) => boolean} */
export const isSameName = (a, b) => a.toLowerCase() === b.toLowerCase();

/** The server keeps lengths as floats, in which 0.1 is 0.10000000149. @param {number} metres */
const toMillimetre = (metres) => Math.round(metres * 1000) / 1000;

/** @type {(point: Point) => Point} */
const tidy = ([x, y]) => [toMillimetre(x), toMillimetre(y)];

/** Where the chosen session's layers and cues are on the floor plan. */
export class Places {
  poll = new Poll(async () => {
    await this.#request('GET').catch(() => {}); // the event stream reports a server that is away
    return this.#followsMoves && this.all.some((place) => place.moved_to) ? MOVING_LOOK_MS : LOOK_MS;
  });

  /** @type {Place[]} */
  #all = [];
  /** The path of the session that they are of. */
  #path = '';
  #room;
  #onChange;
  #followsMoves;

  /**
   * @param {import('./room.js').Room} room
   * @param {() => void} onChange
   * @param {{followsMoves?: boolean}} [options] whether to look often while a sound is being moved live
   */
  constructor(room, onChange, { followsMoves = false } = {}) {
    this.#room = room;
    this.#onChange = onChange;
    this.#followsMoves = followsMoves;
  }

  get all() {
    return this.#path === this.#room.path ? this.#all : [];
  }

  /** @param {string} name */
  find(name) {
    return this.all.find((place) => isSameName(place.name, name));
  }

  /** Edits the config, in which null takes a key out. Throws as call() does.
   * @type {(name: string, changes: object) => Promise<void>} */
  save(name, changes) {
    return this.#request('PATCH', { name, ...changes }, `the change to ${name}`);
  }

  /** @type {(method: string, body?: object, what?: string) => Promise<void>} */
  #request(method, body, what = '') {
    const [{ edits }, path] = [this.#room.exhibit, this.#room.path];
    return edits.inTurn(async () => {
      /** @type {{sounds: Place[]}} */
      const { sounds } = edits.note(what, await call(method, `${path}/sounds`, body));
      this.#path = path;
      this.#all = sounds.map((place) => ({
        ...place,
        path: place.path.map(tidy),
        width_m: toMillimetre(place.width_m),
        moved_to: place.moved_to && tidy(place.moved_to),
      }));
      this.#onChange();
    });
  }
}
