import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { until } from './support/browser.js';
import { PHONE, press, serverShows, showView, useConsole } from './support/console.js';
import { board, writeConfig } from './support/exhibit.js';
import { HOST_KEY, scratchFolder } from './support/server.js';
import { writeStem } from './support/tone_song.js';

const start = useConsole();

/** Spares the wait for the next poll. */
const pollNow = (page) => page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));

async function restore(page, text) {
  await page
    .locator('.exhibit [type=file]')
    .setInputFiles({ name: 'old.json', mimeType: 'application/json', buffer: Buffer.from(text) });
  await press(page, 'Restore');
}

test('the config is exported and restored, and its mistakes are shown', async (t) => {
  const config = writeConfig({ speakers: [{ name: 'door' }] }, { volume_ceiling: 80 });
  const { server, page, open } = await start(t, { words: config.words });
  await open('Exhibit');
  await page.getByText('door has not joined').waitFor();
  await page.getByLabel('Master volume').fill('95');
  assert.equal(await page.getByLabel('Master volume').inputValue(), '80');

  const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Export')]);
  const exported = readFileSync(await download.path(), 'utf8');
  assert.deepEqual(JSON.parse(exported), config.read());
  await restore(page, '{\n"version": 1,\n"<b>": 2}');
  await page.getByText(/old.json was not restored.*line 3.*<b>/).waitFor();
  await restore(page, exported.replace('door', 'porch').replace('80', '100'));
  await page.getByText(/Restored old.json.*Ignored.*volume_ceiling/).waitFor();
  assert.deepEqual([config.listed(), config.read().volume_ceiling], [[{ name: 'porch' }], 80]);

  writeFileSync(config.file, '{\n"version": 1,,');
  await press(page, 'Reload from disk');
  await showView(page, 'Plan');
  await page
    .getByRole('alert')
    .getByText(/has a mistake.*line 2/)
    .waitFor();
  assert.equal((await server.status()).mode, 'pinned');
});

test('the deck counts down a playlist’s pause, which can be stopped', async (t) => {
  const song = path.join(scratchFolder(), 'Motet');
  mkdirSync(song);
  writeStem(path.join(song, 'alto.wav'), 220, 1);
  const config = writeConfig({ playlist: [{ song: 'Motet' }, { pause_s: 600 }], speakers: [{ name: 'door' }] });
  const { server, page, open } = await start(t, { words: [song, ...config.words] });
  await board(server, 'door');
  await open();
  await page.getByRole('button', { name: 'Pinned', pressed: true }).waitFor();
  await page.getByText(/^Motet in 9:\d\d$/).waitFor();
  await page.getByText('Pause', { exact: true }).waitFor();
  await press(page, 'Stop');
  await serverShows(server, ({ state }) => state === 'stopped');
});

test('one click tells the server the time, after which it keeps its hours', async (t) => {
  const config = writeConfig({ hours: { every_day: 'closed' } }, { clock: 'console', time_zone: 'UTC' });
  const { server, page, open } = await start(t, { words: config.words, timezoneId: 'Asia/Kolkata' });
  await page.clock.install();
  await open();
  await page.getByText(/does not know the time.*UTC\+00:00.*UTC\+05:30/).waitFor();
  await press(page, 'Set the time from this device');
  await page.getByRole('region', { name: 'Now playing' }).getByText('Closed', { exact: true }).waitFor();
  await page.locator('.banner.offer:visible').waitFor({ state: 'hidden' });

  await page.clock.setSystemTime(Date.now() + 3 * 3600e3);
  await pollNow(page);
  await page.getByText('3 hours behind this device’s').waitFor();
  await press(page, 'Set the time from this device');
  await until('it has moved', async () => (await server.api('GET', 'exhibit')).time.unix_s > Date.now() / 1000 + 10000);
});

test('the staff page keeps its own key, sets the volume, and tells of problems and a lost server', async (t) => {
  const name = '<i>door</i>';
  const config = writeConfig({ speakers: [{ name, layers: [1] }] }, { volume_ceiling: 80 });
  const { server, page, open } = await start(t, { words: config.words, ...PHONE });
  const stored = () => page.evaluate(() => Object.values(localStorage));
  const staffKey = (await server.api('GET', 'exhibit')).staff_key;
  await open('Exhibit');
  await page.getByText('Show the link and code').click();
  await page.getByRole('img', { name: 'QR code for the staff page' }).waitFor();
  const link = await page.getByRole('link', { name: '/staff/' }).getAttribute('href');
  assert.equal(link, `${server.directUrl}staff/#key=${staffKey}`);

  await page.goto(`${server.url}staff/`);
  await page.getByLabel('Staff key').fill('wrong');
  await press(page, 'Open');
  await page.getByText('not this server’s staff key').waitFor();
  await page.goto(`${server.url}staff/#key=${HOST_KEY}`);
  await until('the host key is not kept', async () => `${await stored()}` === staffKey);
  assert.equal(page.url(), `${server.url}staff/`);
  await page.reload();
  await page.getByText(`${name} has not joined`).waitFor();
  await board(server, name);

  await page.getByLabel('Volume').fill('100');
  await press(page, 'Quieter');
  await press(page, 'Mute');
  await page.getByRole('button', { name: 'Unmute' }).waitFor();
  await serverShows(server, ({ volume, muted }) => volume === 75 && muted);
  await pollNow(page);
  await page.getByText('All is well').waitFor();

  await server.stop();
  await pollNow(page);
  await page.getByText('Cannot reach the server').waitFor();
  assert.equal(await page.getByLabel('Volume').isVisible(), false);
  await server.start();
  await pollNow(page);
  await page.getByLabel('Volume').waitFor();
  await page.goto(`${server.url}host/`);
  await page.getByText('Live', { exact: true }).waitFor();
});
