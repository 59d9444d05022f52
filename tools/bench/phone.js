// Measures the phone page by what it plays to a virtual sound card, and prints the figures as JSON.
// Usage: TUTTI_BIN=build/bin node tools/bench/phone.js [joining] [long] [slow]
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchBrowser, until } from '../../tests/browser/support/browser.js';
import { makeCard, nowS } from '../../tests/browser/support/card.js';
import { muffleVideo, phonesOf } from '../../tests/browser/support/phone.js';
import { startProxy } from '../../tests/browser/support/proxy.js';
import { scratchFolder, startProgram, startServer } from '../../tests/browser/support/server.js';
import { LEVEL, levels, TONES, writeStem, writeToneSong } from '../../tests/browser/support/tone_song.js';

const JOINS = 5;
const TEN_MBIT = { offline: false, latency: 5, downloadThroughput: 10e6 / 8, uploadThroughput: 10e6 / 8 };
const PHONE = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };
const LONG_STEM_S = 14 * 60;
const WATCH_S = 30;

const card = makeCard();
const round = (value) => Number(value.toPrecision(3));

/** A new browser, with nothing cached, that shows the join button. A look by Playwright would count as a tap. */
async function openPhone(url) {
  const browser = await launchBrowser({ card });
  const page = await browser.newPage(PHONE);
  const devtools = await page.context().newCDPSession(page);
  const look = async (expression) =>
    (await devtools.send('Runtime.evaluate', { expression, returnByValue: true })).result.value;
  await page.addInitScript(muffleVideo);
  await devtools.send('Network.enable');
  await devtools.send('Network.emulateNetworkConditions', TEN_MBIT);
  await page.goto(url);
  await until('it offers to join', () => look('document.body.innerText.includes("Join in")'));
  await sleep(1000); // as a guest reads it
  return {
    browser,
    page,
    devtools,
    /** Resolves to the seconds from the tap to the first sound. */
    async tap() {
      const { x, y } = await look('document.getElementById("gate-button").getBoundingClientRect().toJSON()');
      const tappedS = nowS();
      await page.touchscreen.tap(x + 100, y + 30);
      await sleep(2000);
      return until('there is sound', () => {
        const { samples, rate } = card.take(tappedS, nowS());
        return (
          Math.max(
            0,
            samples.findIndex((sample) => Math.abs(sample) > 0.001),
          ) / rate
        );
      });
    },
  };
}

/** So that the music is under way when the phone joins. */
async function startNativeSpeaker(server) {
  const speaker = startProgram('tutti-speaker', [server.directUrl, '--state-dir', scratchFolder()], makeCard().env);
  await until('the music plays', async () => (await server.status()).playing);
  return speaker;
}

async function timeJoin(isFirst) {
  const server = await startServer();
  const proxy = await startProxy(server);
  const native = isFirst ? null : await startNativeSpeaker(server);
  const phone = await openPhone(proxy.url);
  const result = { bytes: proxy.bodyBytes, seconds: await phone.tap() };
  await phone.browser.close();
  native?.kill();
  proxy.stop();
  await server.stop();
  return result;
}

async function joining() {
  const figures = {};
  for (const [name, isFirst] of [
    ['tap_to_sound_first_s', true],
    ['tap_to_sound_later_s', false],
  ]) {
    const joins = [];
    for (let i = 0; i < JOINS; i++) joins.push(await timeJoin(isFirst));
    const seconds = joins.map((join) => round(join.seconds)).sort((a, b) => a - b);
    figures[name] = { median: seconds[JOINS >> 1], worst: seconds.at(-1) };
    figures.bytes_before_join = joins[0].bytes;
  }
  return figures;
}

/** Returns a function that tells how much the page's process has grown, workers and garbage included. */
async function watchMemory(browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const megabytes = ({ id }) => readFileSync(`/proc/${id}/status`, 'utf8').match(/RssAnon:\s+(\d+)/)[1] / 1000;
  const renderers = processInfo.filter(({ type }) => type === 'renderer'); // the others are idle
  const before = renderers.map(megabytes);
  return () => Math.max(...renderers.map((renderer, i) => megabytes(renderer) - before[i]));
}

async function long() {
  const file = path.join(scratchFolder(), 'long.wav');
  writeStem(file, TONES.verse.lower, LONG_STEM_S, 2);
  const server = await startServer([file]);
  const native = await startNativeSpeaker(server);
  await sleep(8000); // past the first segments
  const phone = await openPhone(server.url);
  const addedMb = await watchMemory(phone.browser);
  const startS = await phone.tap();
  await phone.devtools.send('Network.disable'); // it keeps a copy of all that is fetched
  let mostMb = 0;
  for (let second = 0; second < 2 * WATCH_S; second++, await sleep(1000))
    mostMb = Math.max(mostMb, addedMb());
  await phone.devtools.send('HeapProfiler.collectGarbage');
  await sleep(2000);
  const keptMb = addedMb();
  await phone.browser.close();
  native.kill();
  await server.stop();
  return { long_stem_start_s: round(startS), long_stem_peak_mb: round(mostMb), long_stem_kept_mb: round(keptMb) };
}

/** Runs in the page. */
function countFrames(seconds) {
  const endMs = performance.now() + 1000 * seconds;
  let frames = 0;
  return new Promise((resolve) => {
    const count = () => {
      if (performance.now() > endMs) return resolve(frames);
      frames++;
      requestAnimationFrame(count);
    };
    count();
  });
}

async function slow() {
  const server = await startServer([writeToneSong()]);
  const phone = await openPhone(server.url);
  await phone.devtools.send('Emulation.setCPUThrottlingRate', { rate: 6 });
  await phone.tap();
  const frames = await phone.page.evaluate(countFrames, WATCH_S);
  const heard = levels(card.take(nowS() - WATCH_S, nowS()), TONES.verse.lower, 0.01);
  const [{ underruns }] = await phonesOf(server);
  await phone.browser.close();
  await server.stop();
  return {
    throttled_frames_per_s: round(frames / WATCH_S),
    throttled_dropouts: heard.filter((level) => level < LEVEL / 2).length,
    throttled_underruns: underruns,
  };
}

const cases = { joining, long, slow };
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(cases);
for (const name of chosen) console.log(JSON.stringify(await cases[name]()));
