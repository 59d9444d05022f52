// The page's WebAssembly core and decoder, without a browser, against the native ones.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { Downloads } from '../../client/web/speaker/downloads.js';
import { Core, SONG_RATE } from '../../common/web/core.js';
import { decodeSegment } from '../../common/web/decode.js';
import { scratchFolder, startServer, tutti } from './support/server.js';

const STEMS = fileURLToPath(new URL('../../stems', import.meta.url));
const SEGMENTS = path.join(STEMS, 'segments');
const CHUNK_FRAMES = 2400;
const START_FRAME = 10 * SONG_RATE;
const EPOCH = 1;
const SONG_ID = 'a'.repeat(32);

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
  for (let nowMs = 0; nowMs < 4000; nowMs += 10) {
    core.call.clock_probe(nowMs);
    const message = core.array(DataView, core.call.clock_message(), 16);
    message.setUint8(0, 2);
    message.setUint32(4, 0);
    message.setBigUint64(8, BigInt(nowMs * 1e6), true);
    assert.ok(core.call.clock_answer(nowMs));
  }
}

/** A core with the page's own downloads, on simulated time. Segments come from the bundled song's folder. */
async function makeSpeaker(t) {
  const core = await fetchCore();
  const speaker = { core, nowMs: 0 };
  let working = 0;
  const decode = async (bytes, cut) => {
    const samples = await decodeSegment(new Uint8Array(bytes), cut);
    working--;
    return samples;
  };
  const realFetch = fetch;
  t.mock.method(globalThis, 'fetch', async (address, options) => {
    if (!address.startsWith('songs/')) return realFetch(address, options);
    working++;
    return new Response(readFileSync(path.join(SEGMENTS, path.basename(address))));
  });
  new Downloads(core, { decode, fetchAhead: async () => {} }, () => speaker.nowMs);
  speaker.tick = async (nowMs) => {
    core.call.speaker_tick(true, 0, 0, 0, 1, (speaker.nowMs = nowMs));
    do await new Promise(setImmediate);
    while (working);
  };
  speaker.take = (manifest, session, own) => {
    const state = { type: 'state', protocol: 1, epoch: EPOCH, session, speaker: { seating: [], ...own } };
    if (manifest) state.manifest = { song: SONG_ID, text: JSON.stringify(manifest) };
    return core.call.speaker_take(core.values.add(state), speaker.nowMs);
  };
  return speaker;
}

async function renderChunk({ core, tick }, frame) {
  await tick(msAt(frame));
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
  const page = await makeSpeaker(t);
  const barFrames = (4 * 60 * SONG_RATE) / manifest.bpm;
  const entry = {
    start: START_FRAME,
    song: SONG_ID,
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
    `${(2.5 * barFrames) / SONG_RATE}:${manifest.arrangements[3].name}`,
  );

  assert.ok(page.take(manifest, { timeline }, speaker));
  answerProbes(page.core);
  page.core.call.output_open(SONG_RATE, CHUNK_FRAMES);
  page.core.call.output_observe(0, 0, 0);
  await renderChunk(page, START_FRAME - CHUNK_FRAMES);
  let [worst, peak] = [0, 0];
  for (let frame = 0; 2 * frame < native.length; frame += CHUNK_FRAMES) {
    for (const [i, sample] of (await renderChunk(page, START_FRAME + frame)).entries()) {
      worst = Math.max(worst, Math.abs(sample * 32767 - native[2 * frame + i]));
      peak = Math.max(peak, Math.abs(sample));
    }
  }
  t.diagnostic(`the worst sample is ${worst.toFixed(2)} steps of 16 bits away`);
  assert.ok(peak > 0.1);
  // Each layer may round the other way after a different build of libopus, and their sum is rounded for the file.
  assert.ok(worst < manifest.layers.length + 1);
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

test('refuses a manifest that cannot be played, and never turns a volume up past full', async (t) => {
  const { core, take, tick } = await makeSpeaker(t);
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
  for (const [count, damage] of [...damages, null].entries()) {
    const manifest = JSON.parse(readFileSync(path.join(STEMS, 'song.json')));
    damage?.(manifest);
    core.call.speaker_disconnect();
    await tick(1000 * count);
    take(manifest, {});
    await tick(1000 * count);
    assert.equal(core.status().failedFetches, damage ? count + 1 : 0, String(damage));
  }
  const gainAt = (volume) => take(null, { timeline: [], volume }) && core.status().gain;
  assert.deepEqual([1e9, -200, 50].map(gainAt), [1, 0, 0.25]);
  assert.ok(!take(null, { timeline: [] }, { volume: 1e9 }));
});
