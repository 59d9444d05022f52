import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from './support/browser.js';
import { nowS } from './support/card.js';
import { phonesOf, says, tapToJoin, useRoom } from './support/phone.js';
import { startProxy } from './support/proxy.js';
import { isSilent, isSteady, TONES } from './support/tone_song.js';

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

test('two tabs are two speakers, and each keeps its own seat through a reload', async (t) => {
  const { server, context } = await room.join(t);
  await untilSeated(server, 2);
  const second = await context.newPage();
  await second.goto(server.url);
  await tapToJoin(second);
  await untilSeated(server, 2, 3);
  const ids = (await phonesOf(server)).map(({ id }) => id);

  await second.reload();
  await tapToJoin(second);
  await says(second, /Seat 3/);
  await untilSeated(server, 2, 3);
  assert.deepEqual(
    (await phonesOf(server)).map(({ id }) => id),
    ids,
  );
});
