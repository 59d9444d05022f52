import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from './support/browser.js';
import { press, serverShows, useConsole } from './support/console.js';
import { standIn } from './support/stand_in.js';

const start = useConsole();
const rowOf = (page, name) => page.getByRole('row').filter({ has: page.getByText(name, { exact: true }) });
const names = (page) => page.locator('.speaker .name b').allTextContents();
const lists = (page, ...wanted) => until(`it lists ${wanted}`, async () => `${await names(page)}` === `${wanted}`);

test('the list shows how each speaker is, and the host can change it', async (t) => {
  const { server, page, open } = await start(t);
  const markup = '<img src=x>';
  const kitchen = await standIn(server, 'Kitchen');
  await open('Speakers');
  const other = await standIn(server, markup, { underruns: 3, unsure: true, clock: [0, 8400, 0, 0, 1500] });
  await rowOf(page, markup).getByText('8.4 ms').waitFor();
  const cells = await rowOf(page, markup).getByRole('cell').allTextContents();
  assert.deepEqual(cells, ['2', `${markup}Phone`, 'chords', 'Unsure', '8.4 ms', '±1.5 ms', '3', '']);

  kitchen.report.clock[4] = 5000;
  await until('the plot rises', async () => {
    const numbers = (await rowOf(page, 'Kitchen').locator('.plot path').getAttribute('d')).match(/[\d.]+/g);
    return numbers && Number(numbers.at(-1)) < Number(numbers[1]);
  });
  await press(page, 'Need attention');
  await lists(page, markup);
  await press(page, 'All');

  await press(page, 'Identify Kitchen');
  await until('it is told', () => kitchen.heard.includes('"identify"'));
  await press(page, 'Mute Kitchen');
  await press(page, 'Adjust Kitchen');
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Volume').fill('30');
  await dialog.getByLabel('Seat', { exact: true }).fill('2');
  await dialog.getByLabel('Trim in ms').fill('-180');
  assert.equal((await server.status()).speakers[0].volume, 100);
  await dialog.getByLabel('Name').fill('  ');
  await press(page, 'Save');
  await dialog.getByText(/name/).and(page.getByRole('status')).waitFor();
  await dialog.getByLabel('Name').fill(' Pantry ');
  await press(page, 'Save');
  await lists(page, markup, 'Pantry');
  await press(page, 'Lock the room');
  await serverShows(
    server,
    ({ locked, speakers: [, moved] }) => locked && moved.muted && moved.volume === 30 && moved.trim_ms === -180,
  );

  await page.getByRole('button', { name: 'Room locked', pressed: true }).waitFor();

  await page.getByRole('button', { name: `Adjust ${markup}` }).dblclick();
  const remove = dialog.locator('.danger');
  const width = await remove.evaluate((button) => button.offsetWidth);
  await remove.dblclick();
  await page.getByRole('button', { name: 'Press again to confirm', disabled: false }).waitFor();
  assert.equal(await remove.evaluate((button) => button.offsetWidth), width);
  assert.equal((await server.status()).speakers.length, 2);
  await press(page, 'Press again to confirm');
  await lists(page, 'Pantry');
  await until('it is sent away', () => other.heard.includes('"removed"'));
  kitchen.leave();
  await rowOf(page, 'Pantry').getByText('Away').waitFor();
});

test('a thousand speakers can be scrolled and searched, and rows keep still under a finger', async (t) => {
  const { server, page, open } = await start(t);
  await open('Speakers');
  for (let seat = 1; seat <= 1000; seat++) await standIn(server, `Guest ${seat}`);
  await page.getByText('1,000 of 1,000 ready').waitFor();
  await page.reload(); // now from a list that is read as it comes
  await page.getByText('1,000 of 1,000 ready').waitFor();
  assert.ok((await names(page)).length < 40);

  const mute = page.getByRole('button', { name: 'Mute Guest 2', exact: true });
  await mute.hover();
  const place = await mute.boundingBox();
  await page.mouse.down();
  await server.ctl('move', '2', '900');
  await rowOf(page, 'Guest 2').getByText('900').waitFor();
  assert.ok(Math.abs((await mute.boundingBox()).y - place.y) < place.height / 4);
  await page.mouse.up();
  await serverShows(server, ({ speakers }) => `${speakers.filter((s) => s.muted).map((s) => s.name)}` === 'Guest 2');
  await rowOf(page, 'Guest 900').waitFor();

  await page.keyboard.press('End');
  await rowOf(page, 'Guest 1000').waitFor();
  await page.keyboard.press('/');
  await page.keyboard.type('guest 777');
  await lists(page, 'Guest 777');
});
