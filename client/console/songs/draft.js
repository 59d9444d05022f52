/** @import { LayerLayout, Section, SongReport } from './types.js' */
// The host's changes to a song before they are applied, and the keys of song.json that they come to.

/**
 * A layer, with the song's own layers whose waveforms it shows. It is `inGroup` while it is only a part of those.
 * @typedef {LayerLayout & {shows: number[], inGroup?: boolean}} Row
 */

/** The guesses that are a yes or a no. */
export const CHOICES = {
  songs: ['The files are', 'Separate songs', 'Stems of one song'],
  split_folders: ['Sub-folders are', 'Arrangements', 'Played together'],
  split_names: ['A-drums and B-drums are', 'Arrangements', 'Played together'],
  pairs: ['Left and right files are', 'One stereo layer', 'Two layers'],
  tails: ['What outlasts the bars', 'Rings on', 'Is cut'],
  loop_points: ['Loop points are', 'Used', 'Ignored'],
};

/** @type {(a: unknown, b: unknown) => boolean} */
const differ = (a, b) => JSON.stringify(a) !== JSON.stringify(b);

/** @param {SongReport} song */
function startingPoint({ title, bpm, metre, layers, layout, edits }) {
  return {
    fields: {
      title,
      bpm: String(bpm ?? ''),
      metre: metre ?? '',
      sections: String(edits.sections ?? ''),
      downbeat: String(layout?.downbeat ?? ''),
    },
    /** @type {Row[]} */
    rows: layers.map((name, index) => ({ name, files: [], ...layout?.layers[index], shows: [index] })),
    /** @type {Section[]} */
    cuts: (layout?.arrangements ?? []).filter((each) => 'start_bar' in each).map((each) => ({ ...each })),
    choices: Object.fromEntries(Object.keys(CHOICES).map((key) => [key, String(edits[key] ?? '')])),
    /** Tracks by their ids. @type {string[]} */
    kept: [],
    /** @type {string[]} */
    skipped: [],
  };
}

export class Draft {
  #start;

  /** @param {SongReport} song */
  constructor(song) {
    this.song = song;
    this.#start = startingPoint(song);
    this.now = startingPoint(song);
  }

  get isChanged() {
    return differ(this.now, this.#start);
  }

  /**
   * @param {Row} row
   * @param {number} step
   */
  move(row, step) {
    const { rows } = this.now;
    const index = rows.indexOf(row);
    rows.splice(index + step, 0, ...rows.splice(index, 1));
  }

  /** Into the first of them. @param {Row[]} chosen */
  group([first, ...others]) {
    first.files = [first, ...others].flatMap((row) => row.files);
    first.shows = [...new Set([first, ...others].flatMap((row) => row.shows))];
    this.now.rows = this.now.rows.filter((row) => !others.includes(row));
  }

  /** @param {Row} row */
  ungroup(row) {
    const own = (/** @type {string} */ file) => this.#start.rows.find((each) => !differ(each.files, [file]));
    const parts = row.files.map((file) => ({
      ...(own(file) ?? { name: file, free: row.free, shows: row.shows, inGroup: true }),
      files: [file],
    }));
    this.now.rows.splice(this.now.rows.indexOf(row), 1, ...parts);
  }

  /** @param {Row[]} chosen */
  skip(chosen) {
    const names = chosen.flatMap((row) => row.files);
    const tracks = (this.song.tracks ?? []).filter(({ name, skipped }) => !skipped && names.includes(name));
    this.now.skipped.push(...tracks.map(({ id }) => id));
    this.now.rows = this.now.rows.filter((row) => !chosen.includes(row));
  }

  /** The same changes, on the song as it has become meanwhile. @param {SongReport} song */
  movedTo(song) {
    const next = new Draft(song);
    const { fields, rows, cuts, choices, kept, skipped } = this.now;
    const changed = (/** @type {Record<string, string>} */ now, /** @type {Record<string, string>} */ before) =>
      Object.fromEntries(Object.entries(now).filter(([key, text]) => text !== before[key]));
    Object.assign(next.now.fields, changed(fields, this.#start.fields));
    Object.assign(next.now.choices, changed(choices, this.#start.choices));
    Object.assign(next.now, { kept, skipped }, differ(cuts, this.#start.cuts) && { cuts });
    if (!differ(rows, this.#start.rows)) return next;
    const shares = (/** @type {Row} */ a, /** @type {Row} */ b) => a.files.some((file) => b.files.includes(file));
    const showsOf = (/** @type {Row} */ row) =>
      next.#start.rows.filter((each) => shares(each, row)).flatMap((each) => each.shows);
    next.now.rows = [
      ...rows.map((row) => ({ ...row, shows: showsOf(row) })),
      ...next.now.rows.filter((each) => !this.#start.rows.some((row) => shares(each, row))),
    ];
    return next;
  }

  /**
   * Puts the items of an edited list that have no audio just now back where they were.
   * @param {string} key
   * @param {{name: string}[]} items
   */
  #withUnused(key, items) {
    /** @type {(string | {name: string})[]} */
    const before = this.song.edits[key] ?? [];
    /** @type {typeof before} */
    const all = [...items];
    before.forEach((item, index) => {
      const name = typeof item === 'string' ? item : item.name;
      const isUnused = this.song.unused_edits?.some((each) => each.key === key && each.name === name);
      if (isUnused && !items.some((each) => each.name === name)) all.splice(index, 0, item);
    });
    return all;
  }

  /** @param {Record<string, any>} edits */
  #addTiming(edits) {
    const { fields, cuts } = this.now;
    if (differ(cuts, this.#start.cuts)) {
      edits.arrangements = this.#withUnused('arrangements', cuts);
      // Sections that reach the end are to reach the end of a longer version too.
      edits.rest = cuts.some(({ start_bar: start = 1, bars = 0 }) => start + bars > (this.song.last_bar ?? 0));
    }
    const keys = /** @type {(keyof typeof fields)[]} */ (Object.keys(fields));
    const changed = keys.filter((key) => fields[key] !== this.#start.fields[key]);
    for (const key of changed) {
      const text = fields[key].trim();
      if (text) edits[key] = key === 'title' || key === 'metre' ? text : Number(text);
      else if (key === 'bpm') edits.bpm = null;
      else delete edits[key];
    }
    if (changed.includes('sections')) for (const key of ['arrangements', 'rest']) delete edits[key];
    // With a stated tempo the importer counts from the start, and with a stated downbeat it cuts.
    if (fields.downbeat && changed.some((key) => key !== 'title')) edits.downbeat = Number(fields.downbeat);
    if ('downbeat' in edits && !edits.sections && (!cuts.length || changed.includes('sections'))) edits.sections = null;
  }

  /**
   * Files in a later export join the song, while those that are left out now stay out.
   * @param {Record<string, any>} edits
   */
  #addTracks(edits) {
    const { kept, skipped } = this.now;
    const unwanted = this.song.skipped.filter(({ code }) => code === 'in_skip' || code === 'unlisted');
    /** @type {string[]} */
    const earlier = [edits.skip ?? []].flat().filter((name) => !name.includes('*'));
    const skip = new Set([...unwanted.map(({ file, track }) => track ?? file), ...earlier, ...skipped]);
    const keep = [...(this.song.layout?.keep ?? []), ...kept].filter((id) => !skipped.includes(id));
    edits.unlisted = 'add';
    edits.skip = [...skip].filter((id) => !kept.includes(id));
    if (kept.length || skipped.length) edits.keep = keep;
  }

  /** The earlier edits, with what has changed since. Whatever is untouched stays the importer's guess. */
  get edits() {
    const { rows, choices, kept, skipped } = this.now;
    const edits = { ...this.song.edits };
    this.#addTiming(edits);
    for (const [key, text] of Object.entries(choices))
      if (text) edits[key] = text === 'true';
      else delete edits[key];
    const layers = rows.map((row) => ({ ...row, name: row.name.trim(), shows: undefined, inGroup: undefined }));
    const regrouped = differ(rows, this.#start.rows);
    if (regrouped) edits.layers = this.#withUnused('layers', layers);
    if (regrouped || kept.length || skipped.length) this.#addTracks(edits);
    return edits;
  }
}
