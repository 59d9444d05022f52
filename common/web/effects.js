// Fetches and decodes the sound effects for a page's WebAssembly core.
import { decodeSegment } from './decode.js';
import { download, downloadJson } from './download.js';

const FORMAT_VERSION = 1;
const MAX_FRAMES = 60 * 48000;
const FULL_SCALE = 32768;
// As in core/dsp/sound_bank.h.
const GUARD_FRAMES = 48000 / 8;
const MAX_SPRITE_FRAMES = 6 * 48000;
const FADE_FRAMES = 48000 / 50;

/** In the order of sound_name in core/dsp/sound_bank.h. */
const SOUND_NAMES = [
  'acceleration', 'rev-down', 'idle', 'countdown', 'start', 'skid', 'crash', 'lap', 'finish', 'alarm',
];
const RACE_SPRITES = SOUND_NAMES.slice(SOUND_NAMES.indexOf('countdown'), SOUND_NAMES.indexOf('alarm'));
const HEAD_WORDS = 1 + 2 * SOUND_NAMES.length;

/**
 * Resolves to the bytes of a sound_bank: copy them into the core's memory, and give their address to
 * soundscape_init(), which checks the regions.
 * @param {string} sessionUrl the way from this page to a session's: './' on the phone page, '../' on the others
 */
export async function loadEffects(sessionUrl) {
  const { version, audio, frames, regions } = await downloadJson(`${sessionUrl}effects/effects.json`);
  if (version !== FORMAT_VERSION) throw new Error(`this page reads only version ${FORMAT_VERSION} of the effects`);
  if (!/^[0-9a-f]{32}$/.test(audio) || !Number.isInteger(frames) || frames < 1 || frames > MAX_FRAMES)
    throw new Error("the effects' index is damaged");
  const file = new Uint8Array(await download(`${sessionUrl}effects/${audio}.opus`));
  const decoded = await decodeSegment(file, { channels: 1, skipFrames: 0, frames, gainDb: 0 });

  const head = [frames, ...SOUND_NAMES.flatMap((name) => [regions?.[name]?.start, regions?.[name]?.frames])];
  const bank = new Float32Array(head.length + frames);
  new Int32Array(bank.buffer).set(head);
  for (let i = 0; i < frames; i++) bank[head.length + i] = decoded[i] / FULL_SCALE;
  return new Uint8Array(bank.buffer);
}

/**
 * A cue as one channel, cut to a sprite's length. Its end fades.
 * @param {string} folder the address of its bank
 * @param {any} packed that part of the bank's manifest
 * @param {number} cue
 */
async function loadSprite(folder, { arrangements, gain_db: gainDb, guard_frames: skipFrames }, cue) {
  const { frames, segment_frames: segmentFrames, stems } = arrangements[cue];
  /** @type {{channels: number, segments: (string | null)[]}} */
  const { channels, segments } = stems[0];
  const sprite = new Float32Array(Math.min(frames, MAX_SPRITE_FRAMES));
  const loading = segments.slice(0, Math.ceil(sprite.length / segmentFrames)).map(async (name, index) => {
    if (!name) return;
    const first = index * segmentFrames;
    const left = sprite.length - first;
    const count = Math.min(segmentFrames, left);
    const file = new Uint8Array(await download(`${folder}${name}.opus`));
    const decoded = await decodeSegment(file, { channels, skipFrames, frames: count, gainDb });
    for (let i = 0; i < count; i++) {
      const sum = decoded[i] + decoded[(channels - 1) * count + i];
      sprite[first + i] = (Math.min(1, (left - i) / FADE_FRAMES) * sum) / (2 * FULL_SCALE);
    }
  });
  await Promise.all(loading);
  return sprite;
}

/**
 * Resolves to a sound_bank in which cues have taken the place of a race's sprites, as in common/song/sprites.c, and
 * to the frames of the longest.
 * @param {Uint8Array} effects from loadEffects()
 * @param {string} sessionUrl
 * @param {Record<string, {bank: string, cue: number}>} list what the server has at songs/SONG/sprites
 */
export async function withSprites(effects, sessionUrl, list) {
  const folderOf = (/** @type {string} */ name) => `${sessionUrl}songs/${list[name].bank}/`;
  const folders = [...new Set(RACE_SPRITES.map(folderOf))];
  const manifests = await Promise.all(folders.map((folder) => downloadJson(`${folder}song.json`)));
  const sprites = await Promise.all(
    RACE_SPRITES.map((name) =>
      loadSprite(folderOf(name), manifests[folders.indexOf(folderOf(name))].packed, list[name].cue),
    ),
  );
  const before = new Int32Array(effects.buffer);
  const head = new Int32Array(sprites.reduce((words, { length }) => words + length + GUARD_FRAMES, before.length));
  const samples = new Float32Array(head.buffer).subarray(HEAD_WORDS);
  head.set(before);
  sprites.forEach((sprite, index) => {
    samples.set(sprite, head[0]);
    head.set([head[0], sprite.length], 1 + 2 * SOUND_NAMES.indexOf(RACE_SPRITES[index]));
    head[0] += sprite.length + GUARD_FRAMES;
  });
  return { bytes: new Uint8Array(head.buffer), longestFrames: Math.max(...sprites.map(({ length }) => length)) };
}
