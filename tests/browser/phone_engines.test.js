// Chromium, made to tell the time as other engines do. Its sound card still knows the truth.
import { test } from 'node:test';
import { tapToJoin, useRoom } from './support/phone.js';

const room = useRoom();
const roomAt44100 = useRoom(44100);

const FIREFOX = 'Mozilla/5.0 (Android 14; Mobile; rv:128.0) Gecko/128.0 Firefox/128.0';
const CHROME_ON_IOS = 'Mozilla/5.0 (iPhone; CPU iPhone OS 17_0) AppleWebKit/605.1.15 CriOS/120.0 Safari/604.1';

/** Runs in the page: timers of 1 ms, and timestamps that leave the output's latency out. */
function imitate({ latencyS, tellsLatency, stamps }) {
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
    if (!tellsLatency) return undefined;
    const { contextTime, performanceTime } = realStamp.call(this);
    return stamps === 'good' ? latencyS : this.currentTime - contextTime - (realNow() - performanceTime) / 1000;
  }
  Object.defineProperty(AudioContext.prototype, 'outputLatency', { get: outputLatency });
}

const ENGINES = {
  Firefox: [FIREFOX, { latencyS: 0.07, tellsLatency: true, stamps: 'good' }],
  'WebKit with no outputLatency': [CHROME_ON_IOS, { latencyS: 0.04, tellsLatency: false, stamps: 'good' }],
};
for (const stamps of ['in the wrong unit', 'stale', 'zero'])
  ENGINES[`WebKit whose timestamps are ${stamps}`] = [CHROME_ON_IOS, { latencyS: 0, tellsLatency: true, stamps }];

for (const [engine, [userAgent, habits]] of Object.entries(ENGINES)) {
  test(`plays in time as ${engine}`, async (t) => {
    const { server, page } = await room.enter(t, { userAgent });
    await page.addInitScript(imitate, habits);
    await page.goto(server.url);
    await tapToJoin(page);
    await room.hearInTime();
  });
}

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
