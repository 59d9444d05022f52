import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from './support/browser.js';
import { becomes, PHONE, press, showView, useConsole } from './support/console.js';
import { board, FORTY, writeConfig } from './support/exhibit.js';
import { standIn } from './support/stand_in.js';

const start = useConsole();
const MARKUP = '<img src=x>';

const marker = (page, name) => page.getByRole('group', { name: 'Floor plan' }).getByRole('button', { name });
const middle = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 });
const middleOf = async (page, name) => middle(await marker(page, name).boundingBox());

/** The pairs of boxes that overlap by more than a share of the lower one's height. */
async function overlaps(locator, share) {
  const boxes = await locator.evaluateAll((nodes) => nodes.map((node) => node.getBoundingClientRect().toJSON()));
  const depth = (a, b) => Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top);
  return boxes.flatMap((a, i) => boxes.slice(0, i).filter((b) => depth(a, b) > share * a.height));
}

test('markers are moved, placed and edited, and the file follows', async (t) => {
  const config = writeConfig({
    speakers: [
      { name: 'door', position: [0, 0], layers: ['groove'] },
      { name: MARKUP, position: [8, 4] },
      { name: 'rack', outputs: [{ channel: 1 }, { channel: 2 }] },
    ],
  });
  const { page, open } = await start(t, { words: config.words });
  await open('Plan');
  await page.locator('.tag', { hasText: MARKUP }).waitFor();

  const [door, far] = [await middleOf(page, 'door'), await middleOf(page, MARKUP)];
  await page.mouse.move(door.x, door.y);
  await page.mouse.down();
  await page.mouse.move((door.x + far.x) / 2, far.y, { steps: 3 });
  await page.mouse.up();
  await becomes(() => config.listed()[0].position, [4, 4]);
  for (const key of ['ArrowLeft', 'Shift+ArrowUp']) await page.keyboard.press(key);
  await becomes(() => config.listed()[0].position, [3.9, 3]);

  await page.getByLabel('Add a layer').focus();
  for (const key of ['ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowUp', 'Enter']) await page.keyboard.press(key);
  await page.getByRole('button', { name: 'Take off lead' }).waitFor();
  await press(page, 'Take off groove');
  await press(page, 'Inverted');
  for (const [label, value] of Object.entries({ Name: 'porch', Gain: '-4.5', Delay: '12' }))
    await page.locator('.editor').getByLabel(label).fill(value);
  await page.getByLabel('High-pass').fill('80');
  await marker(page, MARKUP).click(); // the last field is still the first speaker's
  const edited = { layers: ['lead'], polarity: 'inverted', gain_db: -4.5, delay_ms: 12, high_pass_hz: 80 };
  await becomes(() => config.listed()[0], { name: 'porch', board: 'door', position: [3.9, 3], ...edited });
  await page.getByLabel('High-pass').fill('5');
  await page.keyboard.press('Enter');
  await page.getByText('Not saved. The high-pass is from 20 to 2,000 Hz').waitFor();
  await page.getByLabel('Across in m').fill('');
  await page.getByLabel('Gain').fill('3');
  await page.keyboard.press('Enter');
  const shown = () => Promise.all(['High-pass', 'Across in m', 'Gain'].map((label) => page.getByLabel(label).inputValue()));
  assert.deepEqual(await shown(), ['', '8', '0']);
  assert.deepEqual(config.listed()[1], { name: MARKUP, position: [8, 4] });

  await page.getByRole('button', { name: /^rack 2/ }).click();
  const [from, to] = [await middleOf(page, 'porch'), await middleOf(page, MARKUP)];
  await page.mouse.click(to.x, from.y);
  await becomes(() => config.listed()[2].outputs[1].position, [8, 3]);
  await press(page, 'Place rack 1');
  await marker(page, 'rack 1').waitFor();
  await press(page, 'Unlist');
  await press(page, 'Press again to confirm');
  const channels = () => config.listed()[2].outputs.map(({ channel }) => channel);
  await becomes(channels, [2]);
  await marker(page, 'rack, missing').click();
  await page.getByLabel('Channels').fill('3 & 4');
  await press(page, 'Add an output');
  await becomes(channels, [[3, 4], 1]);
  for (const wanted of [[[3, 4]], [2], [1, 2]]) {
    await press(page, 'Undo');
    await becomes(channels, wanted);
  }
});

test('spares are listed or swapped in, and clones and silent cards are flagged', async (t) => {
  const config = writeConfig({
    speakers: [
      { name: 'dead', layers: ['lead'], position: [1, 1] },
      { name: 'mute', position: [3, 1] },
    ],
  });
  const { server, page, open } = await start(t, { words: config.words });
  const [spare, mute] = [await board(server, 'spare'), await board(server, 'mute')];
  mute.stuck = true;
  await open('Plan');
  await press(page, 'Identify spare');
  await until('it is told', () => spare.heard.includes('"identify"'));
  await marker(page, 'dead, missing').waitFor();
  await press(page, 'Swap in for dead');
  await marker(page, 'dead, working').waitFor();
  const { id, layers } = (await server.status()).speakers[0];
  assert.deepEqual([config.listed()[0].id, layers], [id, ['lead']]);

  const token = 'c'.repeat(32);
  for (const [name, hello] of [['pi-10'], ['pi-2', { token }], ['pi-2', { token }]]) await board(server, name, hello);
  await page.getByText('Cloned cards: pi-2, pi-2').waitFor();
  await standIn(server, 'a visitor');
  await page.getByText('a visitor').first().waitFor({ state: 'attached' });
  await press(page, 'List all');
  await until('all are listed in order', () =>
    /^dead,mute,pi-2,pi-2-\w+,pi-10$/.test(config.listed().map(({ name }) => name)),
  );
  await marker(page, 'mute, faulty').waitFor();
  await page.getByText('its sound card is not playing').waitFor();
});

test('on a phone, forty markers are apart, a finger moves one, and a walk sounds each in turn', async (t) => {
  const speakers = FORTY.map(({ name, position }) => ({ name, position, layers: [1] }));
  speakers[21].position = speakers[20].position;
  const config = writeConfig({ speakers });
  const { server, page, open } = await start(t, { words: config.words, ...PHONE });
  for (const { name } of [FORTY[0], FORTY[2], FORTY[3]]) await board(server, name);
  const ids = (await server.status()).speakers.map(({ id }) => id);
  const tests = [];
  page.on('response', (response) => {
    const request = response.request();
    if (!request.url().endsWith('/test') || !response.ok()) return;
    const made =
      request.method() === 'DELETE'
        ? 'end'
        : `${ids.indexOf(request.url().split('/').at(-2))} ${request.postDataJSON().signal}`;
    if (made !== tests.at(-1)) tests.push(made);
  });
  await page.clock.install();
  await open('Plan');
  await marker(page, 'soprano-1, working').waitFor();
  assert.equal(await page.locator('.marker:visible').count(), 40);
  assert.deepEqual(
    [await overlaps(page.locator('.marker'), 0.35), await overlaps(page.locator('.tag:visible'), 0.05)],
    [[], []],
  );

  await page.locator('.map').scrollIntoViewIfNeeded();
  const devtools = await page.context().newCDPSession(page);
  const [from, to] = [await middleOf(page, 'soprano-1'), middle(await page.locator('.map').boundingBox())];
  for (const [type, ...touchPoints] of [['touchStart', from], ['touchMove', to], ['touchEnd']])
    await devtools.send('Input.dispatchTouchEvent', { type, touchPoints });
  await until('it stands in the middle', () => {
    const [x, y] = config.listed()[0].position;
    return Math.hypot(x - 8, y - 5.5) < 0.5;
  });

  await press(page, 'Walk through');
  await press(page, 'Next');
  await page.getByText('3 of 40 · tenor-1').waitFor();
  await press(page, 'Previous');
  await press(page, 'Music');
  await press(page, 'Auto');
  await page.clock.runFor(6500);
  await until('it goes on', () => tests.includes('1 music'));
  await showView(page, 'Stage');
  await until('the hush ends', () => tests.at(-1) === 'end');
  assert.deepEqual(tests.slice(0, 5), ['0 chirp', '1 chirp', '0 chirp', '0 music', '1 music']);
});
