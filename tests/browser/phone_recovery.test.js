import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from './support/browser.js';
import { nowS } from './support/card.js';
import { phonesOf, says, tapToJoin, useRoom } from './support/phone.js';
import { startProxy } from './support/proxy.js';
import { blipGapMs, blipTimeS, isSilent, isSteady, LEVEL, levels, SLICE_S, TONES } from './support/tone_song.js';

const room = useRoom();

const hearLayer = () => room.hear('its layer', (take) => isSteady(take, TONES.verse.upper));
const readySeats = async (server) =>
  (await phonesOf(server)).filter((phone) => phone.state === 'ready').map(({ seat }) => seat);
const untilSeated = (server, ...seats) =>
  until(`phones are ready in seats ${seats}`, async () => String(await readySeats(server)) === String(seats));

/** Runs in the page, and lets a test do to it what a phone's system does. */
function installSystem() {
  const contexts = [];
  const RealContext = AudioContext;
  const system = { hidden: false, throttled: false, sleptMs: 0 };
  window.system = system;
  window.AudioContext = class extends RealContext {
    constructor(options) {
      super(options);
      contexts.push(this);
    }
    get state() {
      return this.claimedState ?? super.state;
    }
    resume() {
      return this.claimedState ? new Promise(() => {}) : super.resume();
    }
  };
  system.stopSound = (claimedState) => Object.assign(contexts.at(-1), { claimedState }).suspend();

  const realNow = performance.now.bind(performance);
  const realStamp = RealContext.prototype.getOutputTimestamp;
  performance.now = () => realNow() - system.sleptMs;
  RealContext.prototype.getOutputTimestamp = function () {
    const { contextTime, performanceTime } = realStamp.call(this);
    return { contextTime, performanceTime: performanceTime - system.sleptMs };
  };

  Object.defineProperty(document, 'hidden', { get: () => system.hidden });
  system.hide = () => {
    system.hidden = true;
    document.dispatchEvent(new Event('visibilitychange'));
  };
  const realInterval = setInterval;
  window.setInterval = (run, everyMs) => {
    let ranAtMs = 0;
    const runUnlessThrottled = () => {
      if (system.throttled && realNow() - ranAtMs < 1000) return;
      ranAtMs = realNow();
      run();
    };
    return realInterval(runUnlessThrottled, everyMs);
  };
}

test('comes back by itself from a frozen context, and with a tap from a call', async (t) => {
  const { server, page } = await room.join(t, installSystem);
  await hearLayer();
  await page.evaluate(() => window.system.stopSound('running'));
  await room.hearInTime();

  await page.evaluate(() => window.system.stopSound('interrupted'));
  await says(page, /sound has stopped/);
  await room.hear('nothing', isSilent);
  await page.getByRole('button', { name: 'Play on' }).click();
  await room.hearInTime();
  await untilSeated(server, 2);
});

test('when hidden, finds the time after a sleep, and plays and switches on timers of a second', async (t) => {
  const { server, page } = await room.join(t, installSystem);
  await hearLayer();
  await page.evaluate(() => window.system.hide());
  await hearLayer();
  await page.evaluate(() => (window.system.sleptMs = 2300));
  await room.hearInTime();

  await page.evaluate(() => (window.system.throttled = true));
  await room.hearInTime({ seconds: 2 });
  await server.ctl('switch', '2 chorus');
  await room.hearInTime({ hz: TONES.chorus.upper });
});

test('plays on through a dead socket and a server restart, and keeps its seat', async (t) => {
  const { server, page } = await room.enter(t);
  const proxy = await startProxy(server);
  t.after(proxy.stop);
  await page.goto(proxy.url);
  await tapToJoin(page);
  await hearLayer();

  const reconnected = page.waitForEvent('websocket');
  const strandedS = nowS();
  proxy.strandSockets();
  await reconnected;
  assert.ok(!isSilent(room.card.take(strandedS + 3, strandedS + 3.5)));
  await untilSeated(server, 2);

  await server.stop('SIGKILL');
  await says(page, /Reconnecting/);
  await server.start();
  await untilSeated(server, 2);
  await server.ctl('switch', '2 chorus');
  await room.hearInTime({ hz: TONES.chorus.upper });
});

test('the layer of a phone that a call stops goes to another on a bar line, and it gets one back', async (t) => {
  const { server, page } = await room.join(t, installSystem);
  await hearLayer();
  await server.ctl('move', '2', '1');
  await room.hear('the first layer', (take) => isSteady(take, TONES.verse.lower));

  const stoppedS = nowS();
  await page.evaluate(() => window.system.stopSound('interrupted'));
  const take = await until('the other speaker has played it for a second', () => {
    const soFar = room.nativeCard.take(stoppedS, nowS());
    return levels(soFar, TONES.verse.lower).filter((level) => level > LEVEL / 2).length > 55 && soFar;
  });
  const afterS = SLICE_S * levels(take, TONES.verse.lower).findIndex((level) => level > LEVEL / 2);
  t.diagnostic(`the layer was heard again after ${afterS.toFixed(2)} s`);
  assert.ok(afterS < 5);
  // A bar starts half a second from a blip.
  const blipS = blipTimeS(room.nativeCard.take(stoppedS + afterS + 0.1, stoppedS + afterS + 1));
  assert.ok(Math.abs(blipGapMs(stoppedS + afterS + 0.5, blipS)) < 30);

  await page.getByRole('button', { name: 'Play on' }).click();
  await hearLayer();
  await untilSeated(server, 1);
});

test('in spread, a phone adds the layers of a speaker that is muted', async (t) => {
  const { server, page } = await room.join(t);
  await server.ctl('mode', 'spread');
  await hearLayer();
  await server.ctl('mute', '1');
  const has = (take, hz) => levels(take, hz).every((level) => level > LEVEL / 2);
  await room.hear('both layers', (take) => has(take, TONES.verse.lower) && has(take, TONES.verse.upper));
  await says(page, /all layers/i);
});
