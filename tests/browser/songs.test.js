import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { until } from './support/browser.js';
import { press, serverShows, showView, useConsole } from './support/console.js';
import { scratchFolder } from './support/server.js';
import { writeStem } from './support/tone_song.js';

const start = useConsole();

function writeSong(name, stems, seconds) {
  const folder = path.join(scratchFolder(), name);
  mkdirSync(folder);
  stems.forEach((stem, index) => writeStem(path.join(folder, `${stem}.wav`), 200 + 100 * index, seconds));
  return folder;
}

const namesOf = (page) => page.getByLabel(/^Name of layer/).evaluateAll((all) => `${all.map((each) => each.value)}`);
const showsTitle = (page, name) => page.getByRole('heading', { name, exact: true }).waitFor();

async function apply(page) {
  await press(page, 'Apply');
  await page.getByText('Changes not applied').waitFor({ state: 'hidden' });
}

test('a dropped folder is shown, edited, auditioned, played and removed', async (t) => {
  const { server, page, open } = await start(t);
  const folder = writeSong('Export', ['Set 1-Kick', 'Set 2-Snare', 'Set 3-<b>Bass', 'Set'], 12);
  await open('Songs');
  const devtools = await page.context().newCDPSession(page);
  const { x, y } = await page.getByText('Drop stems here').boundingBox();
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await devtools.send('Input.dispatchDragEvent', { type, x, y, data });
  await showsTitle(page, 'Set');
  assert.equal(await namesOf(page), 'Kick,Snare,<b>Bass');
  assert.match(await page.getByRole('region', { name: 'Skipped' }).innerText(), /Set\.wav\s+the full mix/);
  assert.match(await page.getByRole('region', { name: 'Guesses' }).innerText(), /160 bpm/);
  await until('the waveforms are drawn', async () => (await page.locator('.wave path[d^="M"]').count()) === 3);

  await page.getByLabel('Choose Kick').check();
  await page.getByLabel('Choose Snare').check();
  await press(page, 'Group');
  await press(page, 'Move <b>Bass up');
  await page.getByLabel('Name of layer 2').fill('Drums');
  await page.getByLabel('Tempo, BPM').fill('80');
  await page.getByLabel('Bars per section').fill('2');
  await apply(page);
  await page.getByLabel('Name of section 2').fill('drop');
  await apply(page);
  assert.equal(await namesOf(page), '<b>Bass,Drums');

  await page.getByLabel('Of speakers').fill('5');
  await page.getByLabel('Seat', { exact: true }).fill('4');
  await press(page, 'Listen to drop, by Drums');
  await page.getByText('Seat 4 of 5 plays Drums in drop.').waitFor();
  await page.locator('.stem[data-heard="true"]').waitFor();

  await press(page, 'Play in the room');
  await serverShows(server, ({ bpm, arrangements }) => bpm === 80 && `${arrangements}` === 'bars 1-2,drop');
  await showView(page, 'Stage');
  await page.getByRole('region', { name: 'Library' }).getByRole('button', { name: /^Set/ }).waitFor();
  await showView(page, 'Songs');
  await press(page, 'Manage');
  await press(page, 'Remove from the library');
  await press(page, 'Press again to confirm');
  await showsTitle(page, 'Pocket Mirrorball');
});

test('on a phone, a bad file is named, and a skipped one can be kept', async (t) => {
  const { page, open } = await start(t, { viewport: { width: 360, height: 740 } });
  const folder = writeSong('Stems', ['drums', 'bass', 'mixture'], 1);
  const chooser = page.locator('input[multiple]');
  writeFileSync(path.join(folder, 'broken.zip'), 'text');
  await open('Songs');
  await chooser.setInputFiles(path.join(folder, 'broken.zip'));
  await page.getByRole('alert').getByText('broken.zip: damaged').waitFor();

  await chooser.setInputFiles(['drums', 'bass', 'mixture'].map((name) => path.join(folder, `${name}.wav`)));
  await showsTitle(page, 'Uploaded song');
  await press(page, 'Keep mixture.wav');
  await apply(page);
  assert.equal(await namesOf(page), 'drums,bass,mixture');
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});
