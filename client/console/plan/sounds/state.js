// The layers and cues that can have a place, the one that the host has chosen, and what drawing does to it.
/** @import { Plan, Point } from '../state.js' */
import { layerColour } from '../../../../common/web/colours.js';
import { explain } from '../../../../common/web/control/api.js';
import { notify } from '../../../../common/web/control/notice.js';
import { isSameName, Places } from '../../places.js';

export const MOST_POINTS = 16;

const CUE_COLOUR = 'var(--text)';

/**
 * @typedef {{path: Point[], seconds: number | null, width_m: number}} Shape no points, a position, or a path
 * @typedef {Shape & {name: string, isCue: boolean, isLayer: boolean, colour: string, moved_to: Point | null}} Sound
 */

/** @type {Shape} */
const NOWHERE = { path: [], seconds: null, width_m: 0 };

/** In the API's words. @param {Point[]} path */
const placeOf = (path) => (path.length > 1 ? { path } : path.length ? { position: path[0] } : { position: null, path: null });

export class Sounds {
  /** Of the chosen sound, the point that the fields and buttons act on. */
  #point = 0;
  /** @type {{name: string, session: string} | undefined} */
  #chosen;
  /** While the host plays or moves the chosen sound live: what was last drawn, which is not saved.
   * @type {Shape | undefined} */
  #trial;
  /** By name, paths that the server has yet to agree to. @type {Map<string, Point[]>} */
  #unsaved = new Map();
  #room;
  #plan;
  #onChange;

  /**
   * @param {import('../../room.js').Room} room
   * @param {Plan} plan
   * @param {() => void} onChange
   */
  constructor(room, plan, onChange) {
    this.#room = room;
    this.#plan = plan;
    this.#onChange = onChange;
    this.places = new Places(room, onChange, { followsMoves: true });
  }

  /** The cues, the layers of this song and the playlist's, and any others that have a place. @returns {Sound[]} */
  get all() {
    const { status, songs } = this.#room;
    const cues = status?.cues ?? [];
    const listed = songs.filter(({ title }) => this.#plan.songs.includes(title)).map((song) => song.layers);
    const played = [status?.mix.map(({ layer }) => layer) ?? [], ...listed];
    const others = [...this.places.all, ...(this.#chosen ? [this.#chosen] : [])].map(({ name }) => name);
    const names = new Map([...cues, ...played.flat(), ...others].map((name) => [name.toLowerCase(), name]));
    return [...names.values()].map((known) => {
      const matches = (/** @type {string} */ other) => isSameName(other, known);
      // A song that the session does not play has no say in what one of its cues is.
      const layerLists = cues.some(matches) ? played : [...played, ...songs.map((song) => song.layers)];
      const layer = layerLists.find((layers) => layers.some(matches))?.findIndex(matches) ?? -1;
      const place = { ...NOWHERE, moved_to: null, ...this.places.find(known) };
      return {
        ...place,
        name: known,
        path: this.#unsaved.get(known) ?? place.path,
        isLayer: layer >= 0,
        isCue: layer < 0 || cues.some(matches),
        colour: layer < 0 ? CUE_COLOUR : layerColour(layer),
      };
    });
  }

  /** With the shape that is being edited, which is the trial's while there is one. @returns {Sound | undefined} */
  get chosen() {
    const wanted = this.#chosen;
    const sound = wanted?.session === this.#room.path && this.all.find(({ name }) => isSameName(name, wanted.name));
    return sound ? { ...sound, ...this.#trial } : undefined;
  }

  get isLive() {
    return Boolean(this.#trial);
  }

  get point() {
    return Math.max(0, Math.min(this.#point, (this.chosen?.path.length ?? 0) - 1));
  }

  /** @param {string} [name] */
  choose(name) {
    this.#chosen = name === undefined ? undefined : { name, session: this.#room.path };
    [this.#trial, this.#point] = [undefined, MOST_POINTS];
    if (this.#chosen) this.#plan.choose(undefined);
    else this.#onChange();
  }

  /** @param {number} index */
  choosePoint(index) {
    this.#point = index;
    this.#onChange();
  }

  /** @param {boolean} isLive */
  setLive(isLive) {
    const { seconds, width_m } = this.chosen ?? NOWHERE;
    this.#trial = isLive ? (this.#trial ?? { path: [], seconds, width_m }) : undefined;
    this.#onChange();
  }

  /** A new place, drawn in one go. Live, that plays a cue there. @param {Point[]} path */
  async draw(path) {
    this.#point = MOST_POINTS;
    const playsCue = this.isLive && this.chosen?.isCue;
    await this.change({ path });
    if (playsCue) await this.play();
  }

  /** Saves it, or live, moves a layer. Only the keys that are given change. @param {Partial<Shape>} changes */
  async change(changes) {
    const sound = this.chosen;
    if (!sound) return;
    if (!this.#trial) return this.#save(sound.name, changes);
    this.#trial = { ...this.#trial, ...changes };
    this.#onChange();
    if (!sound.isCue && this.#trial.path.length) await this.#tryOut('/sounds', { name: sound.name });
  }

  /** Takes out the chosen sound's place, with its seconds and width. */
  remove() {
    return this.change(NOWHERE);
  }

  /** Plays the chosen cue where it was last drawn live, or else in its own place. */
  play() {
    return this.#tryOut('/effects', { effect: this.chosen?.name });
  }

  /** Ends the chosen sound's live move. */
  async putBack() {
    if (this.#trial) this.#trial = { ...this.#trial, path: [] };
    await this.#room.ask('POST', '/sounds', { name: this.chosen?.name });
    this.places.poll.now();
  }

  /** @type {(path: string, body: object) => Promise<void>} */
  async #tryOut(path, body) {
    const trial = this.#trial;
    const place = trial?.path.length && { ...placeOf(trial.path), seconds: trial.seconds ?? undefined, width_m: trial.width_m };
    const isDone = await this.#room.ask('POST', path, { ...body, ...(place || {}) });
    if (!isDone && trial && trial === this.#trial) this.#trial = { ...trial, path: [] };
    this.#onChange();
    this.places.poll.now();
  }

  /** @type {(name: string, changes: Partial<Shape>) => Promise<void>} */
  async #save(name, { path, ...rest }) {
    if (path) this.#unsaved.set(name, path);
    this.#onChange();
    try {
      await this.places.save(name, { ...rest, ...(rest.width_m === 0 && { width_m: null }), ...(path && placeOf(path)) });
    } catch (error) {
      notify(`Not saved. ${explain(error)}`);
    }
    if (this.#unsaved.get(name) === path) this.#unsaved.delete(name);
    this.#onChange();
  }
}
