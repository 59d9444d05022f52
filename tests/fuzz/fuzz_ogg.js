// The page's Ogg reader, and the decoder after it. libFuzzer cannot run JavaScript, so this damages its inputs blindly.
// Usage: node fuzz_ogg.js SECONDS FOUND_FILE INPUT...    SECONDS counts CPU time, and with 0 it only replays the inputs.
import assert from 'node:assert/strict';
import { randomInt } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { decodeSegment } from '../../common/web/decode.js';
import { oggPackets } from '../../common/web/ogg.js';

const HEADER_BYTES = 27;
const FRAMES = 960;
const DECODED_ONE_IN = 200; // because starting a decoder takes far longer than reading a file

/** The bytes in the pages' bodies, or null unless the file is whole pages that end with a whole packet. */
function countBodyBytes(file) {
  let total = 0;
  let last = 0;
  for (let at = 0; at < file.length; ) {
    if (at + HEADER_BYTES > file.length || file.toString('latin1', at, at + 4) !== 'OggS') return null;
    const count = file[at + HEADER_BYTES - 1];
    const lacing = file.subarray(at + HEADER_BYTES, at + HEADER_BYTES + count);
    const size = lacing.reduce((sum, each) => sum + each, 0);
    if ((at += HEADER_BYTES + count + size) > file.length) return null;
    total += size;
    last = lacing.at(-1) ?? last;
  }
  return last === 255 ? null : total;
}

/** A TypeError or a RangeError would be the reader's own mistake. */
const isExplained = (error) => error.constructor === Error;

async function check(file, decodes) {
  const bodyBytes = countBodyBytes(file);
  if (bodyBytes === null) return assert.throws(() => oggPackets(file), isExplained);
  assert.equal(Buffer.concat(oggPackets(file)).length, bodyBytes);
  if (!decodes) return;
  for (const channels of [1, 2])
    await decodeSegment(file, { channels, skipFrames: 0, frames: FRAMES, gainDb: 0 }).then(
      (samples) => assert.equal(samples.length, channels * FRAMES),
      (error) => assert.ok(isExplained(error), error),
    );
}

function damage(file) {
  // Half of the places are in a page's header or lacing, which decide how the rest is read.
  const anywhere = randomInt(file.length + 1);
  const at = randomInt(2) ? anywhere : Math.max(0, file.lastIndexOf('OggS', anywhere)) + randomInt(2 * HEADER_BYTES);
  const byte = Buffer.of([0, 1, 254, 255, randomInt(256)][randomInt(5)]);
  const rests = [[], [byte, file.subarray(at + 1)], [byte, file.subarray(at)], [file.subarray(anywhere)]];
  return Buffer.concat([file.subarray(0, at), ...rests[randomInt(rests.length)]]);
}

const [seconds, foundFile, ...paths] = process.argv.slice(2);
const inputs = paths.map((path) => readFileSync(path));
for (const file of inputs) await check(file, true);
let runs = 0;
for (; process.cpuUsage().user < seconds * 1e6; runs++) {
  let file = inputs[randomInt(inputs.length)];
  for (let times = randomInt(1, 4); times; times--) file = damage(file);
  await check(file, runs % DECODED_ONE_IN === 0).catch((error) => {
    writeFileSync(foundFile, file);
    throw error;
  });
}
console.log(`#${runs} DONE`);
