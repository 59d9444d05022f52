// A packed song, as docs/songs.md describes its manifest.

/**
 * @typedef {{channels: number, segments: (string | null)[]}} Stem
 * @typedef {object} Manifest
 * @property {string} title
 * @property {number} [bpm]
 * @property {string} [metre]
 * @property {{name: string}[]} layers
 * @property {{name: string, bars?: number}[]} arrangements
 * @property {string[]} [order]
 * @property {{gain_db: number, guard_frames: number,
 *             arrangements: {frames: number, segment_frames: number, tail_frames?: number, stems: Stem[]}[]}} packed
 */

const SEGMENT_NAME = /^[0-9a-f]{32}$/;

/** What the core does not check, since it never sees the stems. @param {Manifest} manifest */
function hasSoundStems({ layers, arrangements, packed }) {
  /** @param {Stem} stem */
  const isSound = ({ channels, segments }) =>
    (channels === 1 || channels === 2) && segments.every((name) => name === null || SEGMENT_NAME.test(name));
  return (
    Number.isInteger(packed.guard_frames) &&
    packed.arrangements.length === arrangements.length &&
    packed.arrangements.every(
      ({ frames, segment_frames, tail_frames = 0, stems }) =>
        [frames, segment_frames, tail_frames].every((count) => count === (count | 0)) &&
        stems.length === layers.length &&
        stems.every(isSound),
    )
  );
}

export class Song {
  #core;
  #packed;

  /**
   * @param {import('../../../common/web/core.js').Core} core
   * @param {number} id what the core knows it by, from 1
   * @param {string} folder where the server has its files
   * @param {Manifest} manifest untrusted: one that cannot be played throws
   */
  constructor(core, id, folder, manifest) {
    if (!hasSoundStems(manifest)) throw new Error("the song's stems are not described properly");
    this.#core = core;
    this.#packed = manifest.packed;
    this.id = id;
    this.folder = folder;
    this.title = manifest.title;
    this.layers = manifest.layers.map(({ name }) => name);
    this.arrangements = manifest.arrangements.map(({ name }) => name);

    const [beatsPerBar, beatUnit] = manifest.bpm ? (manifest.metre ?? '4/4').split('/').map(Number) : [0, 0];
    this.shape = core.call.song_new(id, manifest.bpm ?? 0, beatsPerBar, beatUnit, this.layers.length);
    manifest.packed.arrangements.forEach(({ frames, segment_frames, tail_frames = 0 }, i) =>
      core.call.song_add_arrangement(
        this.shape,
        manifest.arrangements[i].bars ?? 0,
        frames,
        segment_frames,
        tail_frames,
      ),
    );
    const folded = this.arrangements.map((name) => name.toLowerCase());
    for (const name of manifest.order ?? []) {
      const exact = this.arrangements.indexOf(name);
      core.call.song_add_step(this.shape, exact < 0 ? folded.indexOf(name.toLowerCase()) : exact);
    }
    if (!core.call.song_finish(this.shape)) throw new Error("the song's lengths, layers or order cannot be played");
  }

  /**
   * Where a segment is and what to keep of it, or null where the stem is silent.
   * @param {import('../../../common/web/core.js').SegmentKey} key
   * @returns {{address: string, cut: import('../../../common/web/decode.js').Cut} | null}
   */
  segment({ arrangement, layer, index }) {
    const { frames, segment_frames, tail_frames = 0, stems } = this.#packed.arrangements[arrangement];
    const { channels, segments } = stems[layer];
    if (!segments[index]) return null;
    const leadFrames = this.#core.call.stock_lead_frames();
    const tailIndex = index - Math.ceil(frames / segment_frames);
    const framesLeft = tailIndex < 0 ? frames - index * segment_frames : tail_frames - tailIndex * segment_frames;
    const bodyFrames = Math.min(segment_frames, framesLeft);
    return {
      address: `${this.folder}/${segments[index]}.opus`,
      cut: {
        channels,
        skipFrames: this.#packed.guard_frames - leadFrames,
        frames: leadFrames + bodyFrames + this.#core.call.stock_spare_frames(),
        gainDb: this.#packed.gain_db,
      },
    };
  }
}
