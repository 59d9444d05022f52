import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { until } from './support/browser.js';
import { press, serverShows, showView, useConsole } from './support/console.js';
import { HOST_KEY, scratchFolder } from './support/server.js';
import { writeStem } from './support/tone_song.js';

const start = useConsole();

function writeSong(name, stems, seconds) {
  const folder = path.join(scratchFolder(), name);
  mkdirSync(folder);
  stems.forEach((stem, index) => writeStem(path.join(folder, `${stem}.wav`), 200 + 100 * index, seconds));
  return folder;
}

/** Adds the named 16-bit stems up, at a quarter of their level. */
function writeMix(folder, name, stems) {
  const [mix, ...others] = stems.map((stem) => readFileSync(path.join(folder, `${stem}.wav`)));
  for (let at = 44; at < mix.length; at += 2)
    mix.writeInt16LE([mix, ...others].reduce((sum, each) => sum + each.readInt16LE(at), 0) >> 2, at);
  writeFileSync(path.join(folder, `${name}.wav`), mix);
}

const namesOf = (page) => page.getByLabel(/^Name of layer/).evaluateAll((all) => `${all.map((each) => each.value)}`);
const showsTitle = (page, name) => page.getByRole('heading', { name, exact: true }).waitFor();

async function apply(page) {
  await press(page, 'Apply');
  await page.getByText('Changes not applied').waitFor({ state: 'hidden' });
}

test('a dropped folder is shown, edited, auditioned, played and removed', async (t) => {
  const { server, page, open } = await start(t);
  const stems = ['Set 1-Kick', 'Set 2-Snare', 'Set 3-<b>Bass'];
  const folder = writeSong('Export', stems, 12);
  writeMix(folder, 'Set', stems);
  await open('Songs');
  const devtools = await page.context().newCDPSession(page);
  const { x, y } = await page.getByText('Drop stems here').boundingBox();
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await devtools.send('Input.dispatchDragEvent', { type, x, y, data });
  await showsTitle(page, 'Set');
  assert.equal(await namesOf(page), 'Kick,Snare,<b>Bass');
  assert.match(await page.getByRole('region', { name: 'Skipped' }).innerText(), /Set\.wav\s+a mix of/);
  assert.match(await page.getByRole('region', { name: 'Guesses' }).innerText(), /120 bpm/);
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
  await press(page, 'Listen to drop, by <b>Bass');
  await page.getByText('<b>Bass alone in drop, for 12 s.').waitFor();
  await page.locator('.stem[data-heard="true"]').waitFor();
  await press(page, 'Move Drums up');
  for (let step = 0; step < 4; step++) await page.getByLabel('Seat', { exact: true }).press(step ? 'ArrowDown' : 'ArrowUp');
  await page.getByText('Seat 2 of 5 plays <b>Bass in drop').waitFor();
  await press(page, 'Discard');

  for (const [label, text] of [['Metre', '3/4'], ['Tempo, BPM', ''], ['Tempo, BPM', '80'], ['Metre', '4/4']]) {
    await page.getByLabel(label, { exact: true }).fill(text);
    await apply(page);
  }

  await press(page, 'Play in the room');
  await serverShows(server, ({ playing, arrangements }) => playing && `${arrangements}` === 'bars 1-2,drop');
  await showView(page, 'Stage');
  await page.getByRole('region', { name: 'Library' }).getByRole('button', { name: /^Set/ }).waitFor();
  await press(page, 'Hold');
  await serverShows(server, ({ held }) => held);
  await showView(page, 'Songs');
  await press(page, 'Manage');
  await press(page, 'Remove from the library');
  await press(page, 'Press again to confirm');
  await showsTitle(page, 'Pocket Mirrorball');
  await page.getByText('The room still has Set, which has since been').waitFor();
});

test('on a phone, a bad file is named, and a skipped one can be kept', async (t) => {
  const { page, open } = await start(t, { viewport: { width: 360, height: 740 } });
  const folder = writeSong('Stems', ['drums', 'bass'], 1);
  writeMix(folder, 'mixture', ['drums', 'bass']);
  const chooser = page.locator('input[multiple]');
  writeFileSync(path.join(folder, 'broken.zip'), 'text');
  await open('Songs');
  await chooser.setInputFiles(path.join(folder, 'broken.zip'));
  await page.getByRole('alert').getByText('broken.zip: damaged').waitFor();
  await press(page, 'Dismiss');
  await page.getByText('broken.zip').waitFor({ state: 'hidden' });

  await chooser.setInputFiles(['drums', 'bass', 'mixture'].map((name) => path.join(folder, `${name}.wav`)));
  await showsTitle(page, 'Uploaded song');
  await press(page, 'Keep mixture.wav');
  await apply(page);
  assert.equal(await namesOf(page), 'drums,bass,mixture');
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await page.getByLabel('Choose mixture').check();
  await press(page, 'Skip');
  await apply(page);
  assert.equal(await namesOf(page), 'drums,bass');
  assert.equal(await page.getByRole('region', { name: 'Edits that do not fit now' }).count(), 0);
});

test('a draft outlasts other songs and a new version, and a second console follows', async (t) => {
  const { server, page, open } = await start(t);
  const folder = writeSong('Dawn', ['Dawn_Kick', 'Dawn_Vox', 'Guitar'], 1);
  const files = (...names) => names.map((name) => path.join(folder, `${name}.wav`));
  const choose = (tab, name) => tab.getByRole('region', { name: 'Songs' }).getByRole('button', { name }).click();
  await open('Songs');
  const second = await page.context().browser().newPage();
  t.after(() => second.close());
  await second.goto(`${server.url}host/#key=${HOST_KEY}`);
  await showView(second, 'Songs');
  await page.locator('input[multiple]').setInputFiles(files('Dawn_Kick', 'Dawn_Vox'));
  await showsTitle(page, 'Dawn');
  await choose(second, /^Dawn/);

  await page.getByLabel('Name of layer 2').fill('Voice');
  await choose(page, /^Pocket/);
  await showsTitle(page, 'Pocket Mirrorball');
  await choose(page, /^Dawn/);
  await showsTitle(page, 'Dawn');
  assert.equal(await namesOf(page), 'Kick,Voice');
  await page.getByRole('button', { name: 'Apply' }).dblclick();
  await until('the second console has the edit', async () => (await namesOf(second)) === 'Kick,Voice');
  await page.getByRole('button', { name: 'Undo', exact: true }).waitFor();
  assert.equal(await page.getByRole('button', { name: 'Dismiss' }).count(), 0);

  await page.getByLabel('Name of layer 1').fill('Drum');
  await press(page, 'Manage');
  await press(page, 'Upload a new version');
  await page.locator('dialog input[multiple]').setInputFiles(files('Dawn_Kick', 'Dawn_Vox', 'Guitar'));
  await page.getByRole('button', { name: 'Accept' }).waitFor();
  assert.equal(await namesOf(page), 'Drum,Voice,Guitar');
  await press(page, 'Discard');
  await press(page, 'Undo the upload');
  await until('the earlier version is back', async () => (await namesOf(page)) === 'Kick,Voice');
});
