// Fetches and decodes the sound effects for a page's WebAssembly core.
import { decodeSegment } from './decode.js';
import { download, downloadJson } from './download.js';

const FORMAT_VERSION = 1;
const MAX_FRAMES = 60 * 48000;
const FULL_SCALE = 32768;

/** In the order of sound_name in core/dsp/sound_bank.h. */
const SOUND_NAMES = [
  'acceleration', 'rev-down', 'idle', 'countdown', 'start', 'skid', 'crash', 'lap', 'finish', 'alarm',
];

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
