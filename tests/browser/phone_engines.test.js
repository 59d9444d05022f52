// Chromium, made to behave as other engines do on phones. Its sound card still knows the truth.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { says, tapToJoin, useRoom } from './support/phone.js';
import { isSilent, isSteady, TONES } from './support/tone_song.js';

const room = useRoom();
const roomAt44100 = useRoom(44100);

const FIREFOX = 'Mozilla/5.0 (Android 14; Mobile; rv:128.0) Gecko/128.0 Firefox/128.0';
const FIREFOX_ON_LINUX = 'Mozilla/5.0 (X11; Linux x86_64; rv:153.0) Gecko/20100101 Firefox/153.0';
const CHROME_ON_IOS = 'Mozilla/5.0 (iPhone; CPU iPhone OS 17_0) AppleWebKit/605.1.15 CriOS/120.0 Safari/604.1';

/** Runs in the page: timers of 1 ms, and timestamps that leave the output's latency out. */
function imitate({ latencyS, untoldBuffers = 0, toldFrames, stamps }) {
  const realNow = performance.now.bind(performance);
  const realStamp = AudioContext.prototype.getOutputTimestamp;
  performance.now = () => Math.floor(realNow());

  AudioContext.prototype.getOutputTimestamp = function () {
    const real = realStamp.call(this);
    const good = { contextTime: real.contextTime + latencyS, performanceTime: Math.floor(real.performanceTime) };
    this.firstStamp ??= good;
    return {
      good,
      stale: this.firstStamp,
      zero: { contextTime: 0, performanceTime: 0 },
      'in the wrong unit': { ...good, contextTime: good.contextTime / this.sampleRate },
    }[stamps];
  };
  // With no good timestamp, the latency counts from currentTime.
  function outputLatency() {
    if (toldFrames !== undefined) return toldFrames / this.sampleRate;
    const { contextTime, performanceTime } = realStamp.call(this);
    const wholeS = stamps === 'good' ? latencyS : this.currentTime - contextTime - (realNow() - performanceTime) / 1000;
    return wholeS - untoldBuffers * this.baseLatency;
  }
  Object.defineProperty(AudioContext.prototype, 'outputLatency', { get: outputLatency });
}

const ENGINES = {
  Firefox: [FIREFOX, { latencyS: 0, stamps: 'zero' }],
  WebKit: [CHROME_ON_IOS, { latencyS: 0.07, untoldBuffers: 2, stamps: 'good' }],
  'WebKit with no outputLatency': [CHROME_ON_IOS, { latencyS: 0.04, toldFrames: 0, stamps: 'good' }],
  'WebKit in private browsing': [CHROME_ON_IOS, { latencyS: 0.04, toldFrames: 512, stamps: 'good' }],
};
for (const stamps of ['in the wrong unit', 'stale', 'zero'])
  ENGINES[`WebKit whose timestamps are ${stamps}`] = [CHROME_ON_IOS, { latencyS: 0, untoldBuffers: 2, stamps }];

for (const [engine, [userAgent, habits]] of Object.entries(ENGINES)) {
  test(`plays in time as ${engine}`, async (t) => {
    const { server, page } = await room.enter(t, { userAgent });
    await page.addInitScript(imitate, habits);
    await page.goto(server.url);
    await tapToJoin(page);
    await room.hearInTime();
  });
}

test('never asks Firefox on Linux for its latency, which can freeze it', async (t) => {
  const { server, page } = await room.enter(t, { userAgent: FIREFOX_ON_LINUX });
  await page.addInitScript(() => {
    const freeze = () => reportError(new Error('frozen'));
    Object.defineProperty(AudioContext.prototype, 'outputLatency', { get: freeze });
    AudioContext.prototype.getOutputTimestamp = freeze;
  });
  await page.goto(server.url);
  await tapToJoin(page);
  await room.hear('its layer', (take) => isSteady(take, TONES.verse.upper));
});

/** Runs in the page. Keeps its latest context, and how far ahead that has been given sound. */
function watchContext() {
  const { start } = AudioBufferSourceNode.prototype;
  AudioBufferSourceNode.prototype.start = function (atS) {
    window.queued = { context: this.context, untilS: atS };
    start.call(this, atS);
  };
}

test('an iPhone fills its queue as it is locked, and stays paused until its guest plays on', async (t) => {
  const { server, page } = await room.enter(t, { userAgent: CHROME_ON_IOS });
  await page.addInitScript(imitate, ENGINES.WebKit[1]);
  await page.addInitScript(watchContext);
  await page.goto(server.url);
  await tapToJoin(page);
  await room.hearInTime();
  const aheadS = await page.evaluate(() => {
    Object.defineProperty(document, 'hidden', { value: true, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
    return window.queued.untilS - window.queued.context.currentTime;
  });
  assert.ok(aheadS > 1.5, 'the sound outlasts the wait for a timer');

  await page.evaluate(() => window.queued.context.suspend());
  await room.hear('nothing', isSilent, 3.5);
  await page.evaluate(() => delete document.hidden);
  await says(page, /Play on/);
  await page.evaluate(() => window.queued.context.resume());
  await room.hearInTime();
});

test('never gives Chromium the exact silence for which it would swap its output', async (t) => {
  const { server } = await room.join(t);
  await room.hearInTime();
  await server.ctl('mute-all');
  await room.hear('nothing, but no zeros', (take) => isSilent(take) && !take.samples.includes(0), 1);
});

test('plays earlier when the latency steps up, as with headphones', async (t) => {
  const { page } = await room.join(t);
  await room.hearInTime();
  await page.evaluate(() => {
    const realStamp = AudioContext.prototype.getOutputTimestamp;
    AudioContext.prototype.getOutputTimestamp = function () {
      const { contextTime, performanceTime } = realStamp.call(this);
      return { contextTime: contextTime - 0.15, performanceTime };
    };
  });
  await room.hearInTime({ lateMs: -150 });
});

test('plays in time and in tune at 44.1 kHz', async (t) => {
  await roomAt44100.join(t, () => {
    window.AudioContext = class extends AudioContext {
      constructor(options) {
        super({ ...options, sampleRate: 44100 });
      }
    };
  });
  await roomAt44100.hearInTime();
});
