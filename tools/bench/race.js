// Measures a race in real browsers, and prints the figures as JSON.
// Usage: TUTTI_BIN=build/bin node tools/bench/race.js [finger] [mouse] [internet] [internet-tuned] [screens]
// The last three need root, as the rig does.
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { launchBrowser, until } from '../../tests/browser/support/browser.js';
import { makeCard, nowS } from '../../tests/browser/support/card.js';
import { connectHosts } from '../../tests/browser/support/hosts.js';
import { gapsBetween, joinPhone, keepTapping, percentile, reaches } from '../../tests/browser/support/race.js';
import { HOST_KEY, program, scratchFolder, startProgram, startServer } from '../../tests/browser/support/server.js';

const TOUCHES = 40;
const ONSET_SHARE = 0.1; // of the level that the engine reaches
const RACE_S = 30;
const SETTLING_S = 20; // in which a browser learns its latency
const SEEDS = [1, 2, 3];
const FRAME_MS = 1000 / 60;
const STALL_MS = 50; // snapshots come every 33 ms
const RECOVERY_MS = 200; // in which the core fades out what it guessed wrong
const MOVING = 140; // units a second, a quarter of top speed; the lag of a car at rest has no meaning

const round = (value) => Number(value.toPrecision(3));
const spread = (values) => ({
  count: values.length,
  ...Object.fromEntries([50, 95, 99, 100].map((percent) => [`p${percent}`, round(percentile(values, percent / 100))])),
});

/** Runs in the page. Silences every sound but the acceleration, so that its onset stands alone, and notes touches. */
function listenForTouches() {
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...source) => {
    const made = await instantiate(...source);
    const exports = made.instance?.exports;
    if (!exports?.race_cars) return made;
    let bank;
    function sound_open(rateHz) {
      const HEAD_WORDS = 21;
      const [frames, start, length] = new Int32Array(exports.memory.buffer, bank, HEAD_WORDS);
      new Float32Array(exports.memory.buffer, bank + 4 * HEAD_WORDS, frames).fill(0, 0, start).fill(0, start + length);
      return exports.sound_open(rateHz);
    }
    const sound_bank_room = (size) => (bank = exports.sound_bank_room(size));
    return { instance: { exports: { ...exports, sound_open, sound_bank_room } } };
  };
  window.AudioContext = class extends AudioContext {
    constructor(options) {
      window.context = super(options);
    }
  };
  window.deliveriesMs = [];
  const note = ({ timeStamp }) => {
    window.touchedMs = performance.timeOrigin + timeStamp;
    window.deliveriesMs.push(performance.now() - timeStamp);
  };
  addEventListener('pointerdown', note, { capture: true });
}

// Writes the ALSA configuration of a microphone that hears some cards, each 5 ms away, and prints its path.
const MAKE_MICROPHONE = `
import os, re, sys, tempfile
from pathlib import Path
from types import SimpleNamespace
import numpy as np
from rig.card import Epoch
from rig.microphone import SoundPath, VirtualMicrophone
from rig.tape import Tape
tempfile.tempdir = sys.argv[1]
paths = []
for config in sys.argv[2:]:
    file, epoch_ns = re.search('tape "(.*?)" epoch_ns "(.*?)"', Path(config).read_text()).groups()
    tape = Tape(np.memmap(file, np.float32, "r"), 48000)
    paths.append(SoundPath(SimpleNamespace(tape=lambda tape=tape: tape, channels=2), 5, 0.2))
print(VirtualMicrophone(Path(sys.argv[1]), Epoch(int(epoch_ns)), paths, noise=0.002).environment()["ALSA_CONFIG_PATH"])
sys.stdout.flush()
os._exit(0)  # a usual exit would remove the microphone's library
`;

/** Tunes the phone against a native speaker that joins for it. Resolves to that speaker, and what tuning printed. */
async function tune(server, card, [serverHost, , boardHost]) {
  const boardCard = makeCard();
  const board = startProgram(boardHost.wrap(program('tutti-speaker')), [server.directUrl], boardCard.env);
  await until('both are ready', async () => {
    const { speakers } = await server.status();
    return speakers.filter(({ state }) => state === 'ready').length === 2;
  });
  await sleep(1000 * SETTLING_S);
  const configs = [card, boardCard].map(({ env }) => env.ALSA_CONFIG_PATH);
  const cwd = fileURLToPath(new URL('../../tests', import.meta.url));
  const made = execFileSync('/usr/bin/python3', ['-B', '-c', MAKE_MICROPHONE, scratchFolder(), ...configs], { cwd });
  const env = { ...process.env, ALSA_CONFIG_PATH: String(made).trim(), TUTTI_HOST_KEY: HOST_KEY };
  const printed = execFileSync(serverHost.wrap(program('tutti')), ['calibrate', '--server', server.directUrl], { env });
  return { board, printed: String(printed) };
}

/**
 * From the browser's stamp on a press until the engine leaves the sound card. The finger is a synthetic gesture:
 * Input.dispatchTouchEvent holds a touch back until a frame has been drawn, even on a page that does nothing else.
 */
async function press(device, networkName, isTuned = false) {
  const card = makeCard();
  const network = networkName && (await connectHosts(isTuned ? 3 : 2, networkName, SEEDS[0]));
  const [serverHost, host] = network?.hosts ?? [];
  const [server, browser] = await Promise.all([
    startServer([], serverHost),
    launchBrowser({ card, host, serverAddress: serverHost?.address }),
  ]);
  await server.ctl('stop');
  const page = await joinPhone(browser, server, 'Ada', undefined, listenForTouches);
  const tuned = isTuned ? await tune(server, card, network.hosts) : undefined;
  const devtools = await page.context().newCDPSession(page);
  const tap = {
    finger: () =>
      devtools.send('Input.synthesizeTapGesture', { x: 200, y: 400, duration: 150, gestureSourceType: 'touch' }),
    mouse: () => page.mouse.down().then(() => sleep(150)).then(() => page.mouse.up()),
  }[device];
  await page.mouse.move(200, 400);
  await server.ctl('race', 'cars', '1');
  await server.ctl('race', 'laps', '20');
  await server.ctl('race', 'start');
  await reaches(server, 'race');
  const delaysMs = [];
  while (delaysMs.length < TOUCHES) {
    await tap();
    await sleep(450 + 7 * (delaysMs.length % 6));
    const touchedS = nowS() + ((await page.evaluate('window.touchedMs')) - Date.now()) / 1000;
    const { samples, rate } = card.take(touchedS, touchedS + 0.4);
    const peak = samples.reduce((most, sample) => Math.max(most, sample), 0);
    const onset = samples.findIndex((sample) => Math.abs(sample) > ONSET_SHARE * peak);
    delaysMs.push(onset < 0 ? Infinity : (1000 * onset) / rate);
  }
  const latencyMs = await page.evaluate('1000 * window.context.outputLatency');
  const deliveriesMs = await page.evaluate('window.deliveriesMs');
  tuned?.board.kill();
  await browser.close();
  await server.stop();
  await network?.close();
  return {
    tuning: tuned?.printed,
    touch_to_sound_ms: spread(delaysMs),
    output_latency_ms: latencyMs,
    beyond_output_latency_ms: spread(delaysMs.map((ms) => ms - latencyMs)),
    of_which_before_the_page_is_told_ms: spread(deliveriesMs),
  };
}

/** Each driver's car on its own phone, which knows the thumb, against the same car on the other phone. */
async function gapsOnWifi(seed) {
  const network = await connectHosts(3, 'wifi', seed);
  const [serverHost, ...phoneHosts] = network.hosts;
  const server = await startServer([], serverHost);
  const browsers = await Promise.all(
    phoneHosts.map((host) => launchBrowser({ host, serverAddress: serverHost.address })),
  );
  const pages = [];
  for (const browser of browsers) pages.push(await joinPhone(browser, server, `Phone ${pages.length + 1}`));
  for (const [name, value] of Object.entries({ laps: 20, track: seed })) await server.ctl('race', name, String(value));
  await server.ctl('race', 'start');
  await reaches(server, 'race');
  await Promise.all(pages.map((page, lane) => keepTapping(page, 330 + 70 * lane, 190)));
  await Promise.all(pages.map((page) => page.evaluate('window.seen = []')));
  await sleep(1000 * RACE_S);
  const seen = await Promise.all(pages.map((page) => page.evaluate('window.seen')));
  await Promise.all(browsers.map((browser) => browser.close()));
  await server.stop();
  await network.close();
  const stallsMs = seen
    .flat()
    .filter(({ silentMs }) => silentMs > STALL_MS)
    .map(({ ms }) => ms);
  return [0, 1]
    .flatMap((lane) => gapsBetween(seen[lane], seen[1 - lane], lane))
    .filter(({ speed }) => speed > MOVING)
    .map(({ ms, units, speed }) => ({
      lagMs: (1000 * units) / speed,
      stalled: stallsMs.some((stallMs) => ms >= stallMs && ms < stallMs + RECOVERY_MS),
    }));
}

async function screens() {
  const gaps = [];
  for (const seed of SEEDS) gaps.push(...(await gapsOnWifi(seed)));
  const summary = (some) => ({
    ...spread(some.map(({ lagMs }) => lagMs)),
    within_a_frame_percent: round((100 * some.filter(({ lagMs }) => lagMs <= FRAME_MS).length) / some.length),
  });
  return { apart_outside_stalls_ms: summary(gaps.filter(({ stalled }) => !stalled)), apart_ms: summary(gaps) };
}

const CASES = {
  finger: () => press('finger'),
  mouse: () => press('mouse'),
  internet: () => press('finger', 'internet'),
  'internet-tuned': () => press('finger', 'internet', true),
  screens,
};
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CASES))
  console.log(JSON.stringify({ case: name, ...(await CASES[name]()) }));
