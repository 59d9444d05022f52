// A song whose sound says which stem it is and what time it is, and an ear for it.
// Every stem is a tone of its own, a hum for the high-pass to cut, and a blip in the middle of each second.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { scratchFolder } from './server.js';

/** Hz by arrangement and layer. All are whole cycles of a 20 ms slice, so they do not leak into each other. */
export const TONES = { verse: { lower: 500, upper: 900 }, chorus: { lower: 700, upper: 300 } };
export const HUM_HZ = 50;
export const LEVEL = 0.1;

const RATE = 48000;
const BLIP = { hz: 6000, seconds: 0.004, level: 0.2 };
export const SLICE_S = 0.02;
// The second difference of these tones stays under 0.002. One sample lost or repeated makes it up to 0.012.
const ROUGH = 0.004;

function stemSample(hz, timeS) {
  const sine = (rate) => Math.sin(2 * Math.PI * rate * timeS);
  const intoBlip = ((timeS % 1) - 0.5) / BLIP.seconds;
  const blip = intoBlip > 0 && intoBlip < 1 ? Math.sin(Math.PI * intoBlip) ** 2 * sine(BLIP.hz) : 0;
  return LEVEL * (sine(hz) + sine(HUM_HZ)) + BLIP.level * blip;
}

/** Writes a WAV file of the stem with this tone. */
export function writeStem(file, hz, seconds, channels = 1) {
  const second = Int16Array.from({ length: RATE * channels }, (_, i) => {
    const sign = i % channels ? -1 : 1; // the importer would fold equal channels into one
    return sign * 32767 * stemSample(hz, Math.floor(i / channels) / RATE);
  });
  const size = seconds * second.byteLength;
  const header = Buffer.from('RIFF....WAVEfmt ....................data....');
  const fields = { 4: 36 + size, 16: 16, 20: 1 | (channels << 16), 24: RATE, 28: second.byteLength, 40: size };
  for (const [at, value] of Object.entries(fields)) header.writeUInt32LE(value, Number(at));
  header.writeUInt32LE((2 * channels) | (16 << 16), 32);
  writeFileSync(file, Buffer.concat([header, ...Array(seconds).fill(Buffer.from(second.buffer))]));
}

/** Eight bars at 120 bpm. Returns its folder. */
export function writeToneSong() {
  const folder = scratchFolder();
  Object.entries(TONES).forEach(([arrangement, layers], index) => {
    const subfolder = path.join(folder, `${index + 1} ${arrangement}`);
    mkdirSync(subfolder);
    for (const [layer, hz] of Object.entries(layers)) writeStem(path.join(subfolder, `${layer}.wav`), hz, 16);
  });
  return folder;
}

/** The amplitude at one frequency in each slice of a take. */
export function levels({ samples, rate }, hz, sliceS = SLICE_S) {
  const length = Math.round(sliceS * rate);
  return Array.from({ length: Math.floor(samples.length / length) }, (_, slice) => {
    let [real, imaginary] = [0, 0];
    for (let i = slice * length; i < (slice + 1) * length; i++) {
      real += samples[i] * Math.cos((2 * Math.PI * hz * i) / rate);
      imaginary += samples[i] * Math.sin((2 * Math.PI * hz * i) / rate);
    }
    return (2 * Math.hypot(real, imaginary)) / length;
  });
}

const roughness = ({ samples }) => samples.slice(2).map((next, i) => Math.abs(next - 2 * samples[i + 1] + samples[i]));

/** When the sharpest sound of a take was, to about a millisecond. */
export function blipTimeS(take) {
  const rough = roughness(take);
  return take.fromS + rough.reduce((best, value, i) => (value > rough[best] ? i : best), 0) / take.rate;
}

/** From one blip to the nearest in the series of another. */
export const blipGapMs = (timeS, otherS) => 1000 * (timeS - otherS - Math.round(timeS - otherS));

/** Whether a take is the tone, once, at this gain, with no gap, and with no click apart from the blips. */
export function isSteady(take, hz, gain = 1) {
  const blipS = blipTimeS(take);
  const isBlip = (i) => Math.abs(blipGapMs(take.fromS + i / take.rate, blipS)) < 30;
  return (
    levels(take, hz).every((level) => Math.abs(level / (LEVEL * gain) - 1) < 0.15) &&
    roughness(take).every((value, i) => value < ROUGH || isBlip(i))
  );
}

export const isSilent = ({ samples }) => samples.every((sample) => Math.abs(sample) < 0.001);
