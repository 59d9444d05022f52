// Decodes a segment as common/song/segment.c does. Browsers' own decoders differ in what they take and trim.
import { OpusDecoder } from 'opus-decoder';
import { oggPackets } from './ogg.js';

const FULL_SCALE = 32768;
const AT_CHANNELS = 9; // of the OpusHead packet (RFC 7845)
const AT_PRE_SKIP = 10;

/** @typedef {{channels: number, skipFrames: number, frames: number, gainDb: number}} Cut what to keep of a file */

/** Has libopus compiled, ahead of the first segment. */
export const warmUp = () => new OpusDecoder().ready;

/**
 * Planar samples, as the core's shelf takes them.
 * @param {Uint8Array} file
 * @param {Cut} cut
 */
export async function decodeSegment(file, { channels, skipFrames, frames, gainDb }) {
  const [head, , ...packets] = oggPackets(file);
  if (head?.[AT_CHANNELS] !== channels) throw new Error('its channels are not those in the manifest');
  const scale = FULL_SCALE * 10 ** (gainDb / 20);
  const samples = new Int16Array(channels * frames);
  let position = -skipFrames - (head[AT_PRE_SKIP] | (head[AT_PRE_SKIP + 1] << 8));

  const decoder = new OpusDecoder({ channels });
  await decoder.ready;
  for (const packet of packets) {
    const { channelData, samplesDecoded, errors } = decoder.decodeFrame(packet);
    if (errors.length) throw new Error('its audio is damaged');
    const end = Math.min(samplesDecoded, frames - position);
    for (let channel = 0; channel < channels; channel++) {
      const decoded = channelData[channel];
      const start = channel * frames + position;
      for (let i = Math.max(0, -position); i < end; i++)
        samples[start + i] = Math.max(-FULL_SCALE, Math.min(FULL_SCALE - 1, Math.round(decoded[i] * scale)));
    }
    position += samplesDecoded;
  }
  if (position < frames) throw new Error('it is shorter than the manifest says');
  return samples;
}
