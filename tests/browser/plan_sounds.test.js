// Places and paths of layers and cues on the floor plan.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { becomes, PHONE, press, useConsole, watchCalls } from './support/console.js';
import { board, writeConfig } from './support/exhibit.js';

const start = useConsole();

const floorOf = (page) => page.getByRole('group', { name: 'Floor plan' });
const mark = (page, name) => floorOf(page).getByRole('button', { name });

/** Resolves to a function from metres to the page's pixels, which holds until the floor moves. */
async function measureFloor(page) {
  const [near, far] = await Promise.all(['door', 'stairs'].map((speaker) => mark(page, speaker).boundingBox()));
  const perMetre = (far.x - near.x) / 8;
  return ([x, y]) => ({ x: near.x + near.width / 2 + x * perMetre, y: near.y + near.height / 2 + y * perMetre });
}

/** Chooses a sound, and resolves as measureFloor() does. */
async function choose(page, name) {
  await page.getByRole('region', { name: 'Sounds' }).getByRole('button', { name }).click();
  await floorOf(page).locator('.sounds').hover(); // which waits until it takes presses
  // Until a frame has been drawn, the browser takes a finger there to be scrolling.
  await page.screenshot({ clip: { x: 0, y: 0, width: 1, height: 1 } });
  return measureFloor(page);
}

async function drag(page, [first, ...rest]) {
  await page.mouse.move(first.x, first.y);
  await page.mouse.down();
  for (const { x, y } of rest) await page.mouse.move(x, y, { steps: 3 });
  await page.mouse.up();
}

async function type(page, label, text) {
  await page.getByLabel(label).fill(text);
  await page.keyboard.press('Enter');
}

test('sounds are drawn by mouse, keys and finger, beside a second console and through a restart', async (t) => {
  const own = { name: 'Lead', rolloff_db: 3, object: 2, note: 'by the stairs' };
  const speakers = [{ name: 'door', position: [0, 0] }, { name: 'stairs', position: [8, 4] }];
  const config = writeConfig({ speakers, sounds: [own] });
  const saved = (index) => config.read().sessions[0].sounds[index];
  const { server, page, open, openAnother } = await start(t, { words: config.words });
  await board(server, 'door');
  await open('Plan');
  const phone = await openAnother('Plan', PHONE);

  let at = await choose(page, 'lead');
  await drag(page, [[1, 1], [4, 1], [7, 1], [7, 3]].map(at));
  await becomes(() => saved(0), { ...own, path: [[1, 1], [7, 1], [7, 3]] });
  await drag(page, [[7, 1], [6, 2]].map(at));
  await page.keyboard.press('Shift+ArrowLeft');
  await becomes(() => saved(0).path, [[1, 1], [5, 2], [7, 3]]);
  await page.keyboard.press('Tab');
  await page.keyboard.press('Delete');
  await becomes(() => saved(0).path, [[1, 1], [5, 2]]);
  await server.api('PATCH', 'sessions/main/sounds', { name: 'lead', seconds: 12 });
  await type(page, 'Width in m', '0.1');
  await becomes(() => saved(0), { ...own, path: [[1, 1], [5, 2]], seconds: 12, width_m: 0.1 });
  await phone.getByText('Layer · path of 2 points in 12 s · 0.1 m wide').waitFor();
  await type(page, 'Width in m', '101');
  await page.getByText('Not saved. The width is from 0 to 100 m.').waitFor();
  assert.equal(await page.getByLabel('Width in m').inputValue(), '0.1');

  // The server refuses edits while the file has a mistake. The banner that says so moves the floor down.
  const banners = [page, phone].map((each) => each.getByRole('alert').getByText('The config file on disk has a mistake'));
  const good = readFileSync(config.file);
  writeFileSync(config.file, '{,');
  await server.api('POST', 'exhibit/reload').catch(() => {});
  for (const banner of banners) await banner.waitFor();
  at = await measureFloor(page);
  await drag(page, [at([3, 3])]);
  await page.getByText(/^Not saved\. (?!The width)/).waitFor();
  await mark(page, 'Point 2 of lead, at 5, 2').waitFor();
  writeFileSync(config.file, good);
  await server.api('POST', 'exhibit/reload');
  for (const banner of banners) await banner.waitFor({ state: 'hidden' });

  await press(page, 'Try it live');
  at = await measureFloor(page);
  await drag(page, [at([2, 3])]);
  await mark(phone, 'lead, moved live to 2, 3').waitFor();
  await press(page, 'Put back');
  await mark(page, 'lead, moved live').waitFor({ state: 'hidden' });
  await press(page, 'Set its place');
  await press(page, 'Remove place');
  await becomes(() => saved(0), own);
  await press(page, 'Undo');
  await becomes(() => saved(0), { ...own, path: [[1, 1], [5, 2]], seconds: 12, width_m: 0.1 });

  const played = watchCalls(phone, 'POST', '/effects');
  at = await choose(phone, 'bell');
  const finger = await phone.context().newCDPSession(phone);
  const touch = (kind, ...points) => finger.send('Input.dispatchTouchEvent', { type: kind, touchPoints: points.map(at) });
  await touch('touchStart', [2, 0]);
  for (const point of [[2, 2], [2, 4], [6, 4]]) await touch('touchMove', point);
  await touch('touchEnd');
  await becomes(() => saved(1), { name: 'bell', path: [[2, 0], [2, 4], [6, 4]] });
  await phone.getByRole('button', { name: 'Try it live' }).dispatchEvent('click');
  const timestamp = Date.now() / 1000; // stated, so that a busy machine cannot pull the taps apart
  for (const kind of ['touchStart', 'touchEnd', 'touchStart', 'touchEnd'])
    await finger.send('Input.dispatchTouchEvent', { type: kind, timestamp, touchPoints: kind === 'touchEnd' ? [] : [at([4, 1])] });
  await touch('touchStart', [1, 2]);
  await touch('touchMove', [7, 2]);
  await touch('touchEnd');
  await becomes(
    () => played.toSorted((a, b) => ('path' in a) - ('path' in b)),
    [{ effect: 'bell', position: [4, 1], width_m: 0 }, { effect: 'bell', path: [[1, 2], [7, 2]], width_m: 0 }],
  );
  assert.equal(saved(1).path.length, 3);
  await phone.close();

  await server.stop();
  await page.getByText('Offline').waitFor();
  await server.start();
  await page.getByText('Live', { exact: true }).waitFor();
  await mark(page, 'bell, on a path from 2, 0').waitFor();
  await page.getByRole('region', { name: 'Sounds' }).getByRole('button', { name: 'gong' }).focus();
  for (const key of ['Enter', 'Enter', 'ArrowDown', 'Escape']) await page.keyboard.press(key);
  await becomes(() => saved(2), { name: 'gong', position: [4, 2.1] });
  await page.getByRole('region', { name: 'Chosen sound' }).waitFor({ state: 'hidden' });
});
