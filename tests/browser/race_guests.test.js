// What guests do round a race: double taps, hidden pages, cut connections and small screens.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchBrowser, until } from './support/browser.js';
import { says } from './support/phone.js';
import { startProxy } from './support/proxy.js';
import { joinPhone, raceOf, reaches } from './support/race.js';
import { startServer } from './support/server.js';
import { standIn } from './support/stand_in.js';

const UPRIGHT = { width: 320, height: 568 };
const SIDEWAYS = { width: 568, height: 320 };
const AFTER_A_TAP_MS = 450; // so that the next is no double tap

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

/** Runs in the page. A headless page is never hidden, so this stops its frames and says that it is. */
function allowHiding() {
  const { requestAnimationFrame } = window;
  const waiting = [];
  let isHidden = false;
  Object.defineProperty(document, 'hidden', { get: () => isHidden });
  window.requestAnimationFrame = (draw) => (isHidden ? waiting.push(draw) : requestAnimationFrame(draw));
  window.setHidden = (hidden) => {
    isHidden = hidden;
    if (!hidden) waiting.splice(0).forEach((draw) => requestAnimationFrame(draw));
    document.dispatchEvent(new Event('visibilitychange'));
  };
}

async function enter(t, name) {
  const server = await startServer();
  const proxy = await startProxy(server);
  await server.ctl('stop');
  const options = { viewport: UPRIGHT, hasTouch: true };
  const page = await joinPhone(browser, { ...server, url: proxy.url }, name, options, allowHiding);
  t.after(async () => {
    await page.close();
    proxy.stop();
    await server.stop();
    assert.deepEqual(page.errors, []);
  });
  return { server, proxy, page };
}

const buttonNamed = (page, name) => page.getByRole('button', { name, exact: true });

async function doubleTap(page, locator) {
  await locator.click({ trial: true }); // a real click, which the page may see before Playwright swallows it
  await sleep(AFTER_A_TAP_MS);
  const { x, y, width, height } = await locator.boundingBox();
  for (const pauseMs of [150, AFTER_A_TAP_MS]) {
    await page.touchscreen.tap(x + width / 2, y + height / 2);
    await sleep(pauseMs);
  }
}

const names = (party) => party.map(({ name }) => name);

/** The places of the buttons that are on show. */
const places = (page) =>
  page.locator('.race button:visible').evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));

test('a guest is told of a game that does not load, takes a name, and is never put out by a second tap', async (t) => {
  const { server, proxy, page } = await enter(t, 'Ada');
  proxy.refuses = (url) => /race-\w+\.wasm/.test(url);
  await server.ctl('race', 'open');
  await says(page, /The race did not load/);
  proxy.refuses = () => false;
  await page.getByRole('textbox', { name: 'Name' }).fill('Wilhelmina');
  await page.keyboard.press('Enter');
  await until('the car has the name', async () => (await raceOf(server)).cars[0].name === 'Wilhelmina');

  const placed = await places(page);
  await standIn(server, 'Bo');
  await doubleTap(page, buttonNamed(page, 'Just watch'));
  await says(page, /Watching/);
  assert.deepEqual(names((await raceOf(server)).drivers), ['Bo']);
  assert.deepEqual(await places(page), placed);

  await doubleTap(page, buttonNamed(page, 'Leave'));
  await server.ctl('race', 'start');
  await doubleTap(page, buttonNamed(page, 'Join the race'));
  await doubleTap(page, page.getByText('You drive next'));
  assert.deepEqual(names((await raceOf(server)).drivers), ['Bo', 'Wilhelmina']);

  await page.evaluate('setHidden(true)');
  proxy.refuses = () => true;
  proxy.cutSockets();
  await server.ctl('race', 'watch', 'Wilhelmina');
  proxy.refuses = () => false;
  await until('it is back', async () => (await server.status()).speakers.every(({ state }) => state !== 'away'));
  await page.evaluate('setHidden(false)');
  await buttonNamed(page, 'Join the race').waitFor();
});

test('a phone that was hidden from one podium to the next shows the new one, whole, on any screen', async (t) => {
  const { server, page } = await enter(t, 'Wilhelmina');
  await server.api('PATCH', 'sessions/main/race', { laps: 1, cars: 1, track: 3, difficulty: 'hard' });
  await server.ctl('race', 'open');
  await page.waitForSelector('.race-lobby:visible');
  await server.ctl('race', 'start');
  await reaches(server, 'podium');
  await says(page, /Your car came 1st[^]*No points: the computer did most of the driving/);

  await page.evaluate('setHidden(true)');
  await server.ctl('race', 'cars', '8');
  await server.ctl('race', 'start');
  await reaches(server, 'podium');
  await page.evaluate('setHidden(false)');
  await until('it shows the new heat', async () => (await page.locator('tr.lane').count()) === 8);

  for (const viewport of [UPRIGHT, SIDEWAYS]) {
    await page.setViewportSize(viewport);
    await until('the steps are clear of the buttons', async () => {
      const steps = await page.locator('.race-podium').boundingBox();
      const footer = await page.locator('.race-end footer').boundingBox();
      return steps.y + steps.height <= footer.y && footer.y + footer.height <= viewport.height;
    });
    const isCut = (all) => all.some((one) => one.scrollWidth > one.clientWidth || one.clientHeight > 30);
    assert.equal(await page.locator('.race-podium span, tr.lane td').evaluateAll(isCut), false);
  }
});
