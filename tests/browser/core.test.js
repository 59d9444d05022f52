// The page's WebAssembly core and decoder, without a browser, against the native ones.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { shelve } from '../../client/web/speaker/loader.js';
import { offerState } from '../../client/web/speaker/offer.js';
import { Song } from '../../client/web/speaker/song.js';
import { Core, SONG_RATE } from '../../common/web/core.js';
import { decodeSegment } from '../../common/web/decode.js';
import { scratchFolder, startServer, tutti } from './support/server.js';

const STEMS = fileURLToPath(new URL('../../stems', import.meta.url));
const SEGMENTS = path.join(STEMS, 'segments');
const CHUNK_FRAMES = 2400;
const START_FRAME = 10 * SONG_RATE;
const EPOCH = 1;

const msAt = (frame) => (1000 * frame) / SONG_RATE;

async function fetchCore() {
  const server = await startServer();
  const follow = async (answer, asset) => fetch(`${server.directUrl}assets/${(await answer.text()).match(asset)[0]}`);
  const script = await follow(await fetch(server.directUrl), /main-\w+\.js/);
  const module = await (await follow(script, /core-\w+\.wasm/)).arrayBuffer();
  await server.stop();
  return Core.load(module);
}

/** As a server would whose clock is the page's, over a network with no delay. */
function answerProbes(core) {
  core.call.clock_follow(EPOCH, 200, 30, 0);
  for (let nowMs = 0; nowMs < 4000; nowMs += 10) {
    core.call.clock_probe(nowMs);
    const message = core.array(DataView, core.call.clock_message(), 16);
    message.setUint8(0, 2);
    message.setUint32(4, 0);
    message.setBigUint64(8, BigInt(nowMs * 1e6), true);
    assert.ok(core.call.clock_answer(nowMs));
  }
}

async function renderChunk(core, song, frame) {
  for (let need = core.call.stock_update(msAt(frame)) - 1; need >= 0; need--) {
    const key = core.segmentKey(core.call.stock_missing(need));
    if (!key) continue;
    const segment = song.segment(key);
    const samples = segment && (await decodeSegment(readFileSync(segment.address), segment.cut));
    shelve(core, key, segment?.cut ?? { channels: 0, frames: 0 }, samples);
  }
  const address = core.call.bus_render(0, frame);
  return address ? core.array(Float32Array, address, 2 * CHUNK_FRAMES) : new Float32Array(2 * CHUNK_FRAMES);
}

async function renderNatively(...words) {
  const folder = scratchFolder();
  await tutti('render', STEMS, '--speakers', '1', '--mode', 'spread', '--out', folder, ...words);
  const file = readFileSync(path.join(folder, 'speaker-1.wav'));
  return new Int16Array(Uint8Array.from(file.subarray(file.indexOf('data') + 8)).buffer);
}

test('renders all layers as `tutti render` does, across segments, a switch and the loop seam', async (t) => {
  const manifest = JSON.parse(readFileSync(path.join(STEMS, 'song.json')));
  const core = await fetchCore();
  const song = new Song(core, 1, SEGMENTS, manifest);
  const barFrames = (4 * 60 * SONG_RATE) / manifest.bpm;
  const entry = {
    start: START_FRAME,
    playing: true,
    arrangement: 0,
    order_step: -1,
    grid: START_FRAME,
    origin_beat: 0,
  };
  const timeline = [entry, { ...entry, start: START_FRAME + 3 * barFrames, arrangement: 3 }];
  const speaker = { trim_ms: 0, seating: [{ start: 0, mode: 'spread', seat: 1, sharers: 1 }] };
  const native = await renderNatively(
    '--seconds',
    '18',
    '--switch',
    `${(2.5 * barFrames) / SONG_RATE}:${song.arrangements[3]}`,
  );

  answerProbes(core);
  assert.ok(offerState(core, { epoch: EPOCH, session: { timeline }, speaker }, () => song));
  core.call.output_open(SONG_RATE, CHUNK_FRAMES);
  core.call.output_observe(0, 0, 0);
  await renderChunk(core, song, START_FRAME - CHUNK_FRAMES);
  let [worst, peak] = [0, 0];
  for (let frame = 0; 2 * frame < native.length; frame += CHUNK_FRAMES) {
    for (const [i, sample] of (await renderChunk(core, song, START_FRAME + frame)).entries()) {
      worst = Math.max(worst, Math.abs(sample * 32767 - native[2 * frame + i]));
      peak = Math.max(peak, Math.abs(sample));
    }
  }
  t.diagnostic(`the worst sample is ${worst.toFixed(2)} steps of 16 bits away`);
  assert.ok(peak > 0.1);
  // Each layer may round the other way after a different build of libopus, and their sum is rounded for the file.
  assert.ok(worst < song.layers.length + 1);
});

test('refuses a segment that is not what the manifest says', async () => {
  const file = readFileSync(path.join(SEGMENTS, readdirSync(SEGMENTS)[0]));
  const channels = file[file.indexOf('OpusHead') + 9];
  const cut = { channels, skipFrames: 0, frames: SONG_RATE, gainDb: 0 };
  await assert.rejects(decodeSegment(file.subarray(0, -1), cut), /cut short/);
  await assert.rejects(decodeSegment(Buffer.from('<html>Log in to the Wi-Fi</html>'), cut), /not an Ogg file/);
  await assert.rejects(decodeSegment(file, { ...cut, channels: 3 - channels }), /channels/);
  await assert.rejects(decodeSegment(file, { ...cut, frames: 5 * SONG_RATE }), /shorter/);
});

test('refuses a manifest that cannot be played, and never turns a volume up past full', async () => {
  const core = await fetchCore();
  const first = (manifest) => manifest.packed.arrangements[0];
  const damages = [
    (manifest) => (first(manifest).segment_frames = 0),
    (manifest) => (first(manifest).segment_frames = 2 ** 32 + 96000),
    (manifest) => (first(manifest).frames = 1),
    (manifest) => (first(manifest).tail_frames = -1),
    (manifest) => (first(manifest).stems[0].channels = 1000),
    (manifest) => (first(manifest).stems[0].segments[0] = '../../api/server?'),
    (manifest) => first(manifest).stems.pop(),
    (manifest) => (manifest.arrangements[0].bars = 0),
    (manifest) => (manifest.bpm = 1e300),
    (manifest) => (manifest.metre = '4/0'),
    (manifest) => (manifest.order = ['no such arrangement']),
    (manifest) => (manifest.layers = manifest.packed.arrangements.map(({ stems }) => stems.splice(0)).slice(99)),
  ];
  for (const damage of damages) {
    const manifest = JSON.parse(readFileSync(path.join(STEMS, 'song.json')));
    damage(manifest);
    assert.throws(() => new Song(core, 1, SEGMENTS, manifest), /the song's/, String(damage));
  }
  assert.deepEqual([1e9, -200, NaN].map(core.call.gain_of_volume), [1, 0, 0]);
});
