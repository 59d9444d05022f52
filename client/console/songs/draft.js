/** @import { LayerLayout, Section, SongReport } from './types.js' */
// The host's changes to a song before they are applied, and the keys of song.json that they come to.

/** A layer, with the song's own layers whose waveforms it shows. @typedef {LayerLayout & {shows: number[]}} Row */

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
    /** @type {string[]} */
    kept: [],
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
    first.shows = [first, ...others].flatMap((row) => row.shows);
    this.now.rows = this.now.rows.filter((row) => !others.includes(row));
  }

  /** @param {Row} row */
  ungroup(row) {
    const own = (/** @type {string} */ file) => this.#start.rows.find((each) => !differ(each.files, [file]));
    const parts = row.files.map((file) => ({ name: file, shows: [], ...own(file), files: [file] }));
    this.now.rows.splice(this.now.rows.indexOf(row), 1, ...parts);
  }

  /** The earlier edits, with what has changed since. Whatever is untouched stays the importer's guess. */
  get edits() {
    const { fields, rows, cuts, kept } = this.now;
    const edits = { ...this.song.edits };
    if (differ(cuts, this.#start.cuts)) edits.arrangements = cuts;
    for (const key of /** @type {(keyof typeof fields)[]} */ (Object.keys(fields))) {
      if (fields[key] === this.#start.fields[key]) continue;
      const text = fields[key].trim();
      if (text) edits[key] = key === 'title' || key === 'metre' ? text : Number(text);
      else delete edits[key];
      if (key === 'sections' || key === 'metre') delete edits.arrangements;
      if (key === 'bpm' && !text) edits.bpm = null;
    }
    if (edits.bpm === null) for (const key of ['metre', 'sections', 'downbeat', 'arrangements']) delete edits[key];
    if (kept.length) edits.keep = [...(edits.keep ?? []), ...kept];
    if (differ(rows, this.#start.rows))
      edits.layers = rows.map((row) => ({ ...row, name: row.name.trim(), shows: undefined }));
    if (edits.layers || kept.length) {
      // Files in a later export join the song, while those that song.json leaves out now stay out.
      edits.unlisted = 'add';
      const unwanted = this.song.skipped.filter(
        ({ file, code }) => (code === 'in_skip' || code === 'unlisted') && !kept.includes(file),
      );
      edits.skip = unwanted.map(({ file }) => file);
    }
    return edits;
  }
}
