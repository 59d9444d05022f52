// Plays the ear test by ear: the player is told nothing but the audio that the page starts.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, before, test } from 'node:test';
import { launchBrowser, until, watchErrors } from './support/browser.js';
import { startServer } from './support/server.js';

const WIDTH = 570;
const PIXELS_PER_DEG = WIDTH / 114;
const PLAYER = '=1+1,"<b>';

let server, browser, page, errors;

/** Notes each chunk's power on the left, on the right, and in the differences between samples. */
function tapAudio() {
  const { start: play } = AudioBufferSourceNode.prototype;
  window.heard = [];
  AudioBufferSourceNode.prototype.start = function (when) {
    const sides = [0, 1].map((side) => this.buffer.getChannelData(side));
    const [left, right] = sides.map((samples) => samples.reduce((sum, x) => sum + x * x, 0));
    const edges = sides.map((samples) => samples.reduce((sum, x, i) => sum + (i ? x - samples[i - 1] : 0) ** 2, 0));
    window.heard.push({ left, right, edges: edges[0] + edges[1] });
    play.call(this, when);
  };
}

before(async () => {
  [server, browser] = await Promise.all([startServer(), launchBrowser()]);
  page = await browser.newPage({ viewport: { width: WIDTH, height: 500 }, hasTouch: true });
  errors = watchErrors(page);
  await page.addInitScript(tapAudio);
  await page.goto(`${server.url}ear-test`);
});

after(() => Promise.all([browser?.close(), server?.stop()]));

/** The next alarm's angle from straight ahead or behind, and whether it is muffled. */
async function listen() {
  const chunks = await page.evaluate(async () => {
    const wait = async (done) => {
      while (!done()) await new Promise((resolve) => setTimeout(resolve, 10));
    };
    const loud = () => window.heard.filter(({ left, right }) => left + right > 0.3);
    await wait(() => document.getElementById('message').textContent === 'Where is the alarm?');
    window.heard = [];
    await wait(() => loud().length >= 12);
    return loud().slice(-6);
  });
  const [left, right, edges] = ['left', 'right', 'edges'].map((key) => chunks.reduce((sum, one) => sum + one[key], 0));
  const sideDeg = (Math.asin((right - left) / (right + left)) * 180) / Math.PI;
  return { steps: Math.round(sideDeg / 45), muffled: edges / (left + right) < 0.13 };
}

/** From ahead to behind, on the same side. */
const mirrored = (steps) => (steps < 0 ? -4 : 4) - steps;

async function start(condition) {
  await page.getByLabel(condition, { exact: true }).check();
  await page.getByRole('button', { name: 'Start' }).click();
}

async function turnByKeys(steps) {
  for (let i = 0; i < Math.abs(steps); i++) await page.keyboard.press(steps < 0 ? 'ArrowLeft' : 'ArrowRight');
}

async function turnByMouse(steps) {
  for (let left = steps; left; ) {
    const now = Math.max(-2, Math.min(2, left));
    await page.mouse.move(WIDTH / 2 + (now * 45 * PIXELS_PER_DEG) / 2, 300);
    await page.mouse.down();
    await page.mouse.move(WIDTH / 2 - (now * 45 * PIXELS_PER_DEG) / 2, 300);
    await page.mouse.up();
    left -= now;
  }
}

const azimuths = [];

test('with the filter, every sphere is found by ear, by keyboard, without a miss', async () => {
  assert.equal(await page.evaluate(() => isSecureContext), false);
  await page.getByLabel('Player').fill(PLAYER);
  await start('On');
  await page.click('#help');
  for (let found = 0; found < 8; found++) {
    const { steps, muffled } = await listen();
    const turn = muffled ? mirrored(steps) : steps;
    azimuths.push(turn === 4 ? -180 : 45 * turn || 0);
    await turnByKeys(turn);
    await page.keyboard.press('Space');
    await page.evaluate(() => new Promise(requestAnimationFrame));
    assert.equal(await page.textContent('#lit'), `${found + 1} of 8`);
  }
  assert.match(await page.textContent('#message'), /^All lit in \d+\.\d s, with 0 misses/);
  await page.keyboard.press('Escape');
  for (let reloads = 0; reloads < 4; reloads++) {
    assert.ok(await page.isChecked('#filter-off'), 'the other condition is offered next');
    await page.reload();
  }
  await page.getByLabel('Player').fill(PLAYER);
});

test('without it nothing is muffled; mouse and touch pick, and misses count', async () => {
  await start('Off');
  const centre = [WIDTH / 2, (await page.locator('#view').boundingBox()).height / 2];
  const message = () => page.textContent('#message');
  for (let found = 0; found < 8; found++) {
    const { steps, muffled } = await listen();
    assert.equal(muffled, false);
    const pick = () => (found % 2 ? page.touchscreen.tap(...centre) : page.mouse.click(...centre));
    await turnByMouse(steps);
    if (found === 0) {
      await turnByMouse(steps < 0 ? 1 : -1);
      await pick();
      assert.equal(await message(), 'Not that one.');
      await turnByMouse(steps < 0 ? -1 : 1);
    }
    await pick();
    await page.evaluate(() => new Promise(requestAnimationFrame));
    if ((await page.textContent('#lit')) === `${found + 1} of 8`) continue;
    await turnByMouse(mirrored(steps) - steps);
    await pick();
  }
  await until('the results show', () => page.isVisible('#results'));
  assert.match(await message(), /^All lit in \d+\.\d s, with [1-8] miss/);
});

test('both conditions outlast a reload, and export as CSV that holds no formula', async () => {
  await start('On');
  await page.getByRole('button', { name: 'Stop' }).click();
  await page.reload();
  for (const condition of ['on', 'off']) {
    assert.match(await page.textContent(`#${condition}-detail`), /^Mean of 1 run,/);
    assert.equal(await page.textContent(`#${condition}-runs span`), PLAYER);
  }
  const [file] = await Promise.all([page.waitForEvent('download'), page.getByText('Export CSV').click()]);
  const [head, ...rows] = readFileSync(await file.path(), 'utf8').trim().split('\r\n');
  assert.equal(head, 'version,run,player,started,rear_filter,search,azimuth_deg,seconds,misses');
  assert.equal(rows.length, 16);
  assert.ok(rows[0].startsWith(`1,1,"'=1+1,""<b>",`), rows[0]);
  const column = (back) => rows.slice(0, 8).map((row) => Number(row.split(',').at(back)));
  assert.deepEqual(column(-3), azimuths);
  const seconds = column(-2).reduce((sum, one) => sum + one);
  assert.ok(seconds > 0 && Math.abs(seconds - parseFloat(await page.textContent('#on-mean'))) < 0.1);
  assert.deepEqual(errors, []);
});

test('a download that fails is explained, and tried again', async () => {
  await page.route('**/*.wasm', (route) => route.abort(), { times: 1 });
  await page.reload();
  await page.getByText('The sound did not load. Trying again…').waitFor();
  await page.waitForSelector('#start:enabled');
});

test("the effects are served beside every session's page, and their audio may be kept", async () => {
  for (const folder of ['effects/', 's/garden/effects/']) {
    const { audio } = await (await fetch(`${server.directUrl}${folder}effects.json`)).json();
    const answer = await fetch(`${server.directUrl}${folder}${audio}.opus`);
    assert.match(answer.headers.get('cache-control'), /immutable/);
    const stored = readFileSync(new URL('../../stems/effects/effects.opus', import.meta.url));
    assert.ok(stored.equals(Buffer.from(await answer.arrayBuffer())));
    assert.equal((await fetch(`${server.directUrl}${folder}other.opus`)).status, 404);
  }
});
