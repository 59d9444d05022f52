import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { until } from './support/browser.js';
import { PHONE, press, serverShows, showView, useConsole } from './support/console.js';
import { board, writeConfig } from './support/exhibit.js';
import { HOST_KEY, scratchFolder } from './support/server.js';
import { standIn } from './support/stand_in.js';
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

test('hours and the playlist are edited with undo beside a second console, and the week and the deck follow', async (t) => {
  const config = writeConfig({ mode: 'spread' }, { clock: 'console', time_zone: 'UTC' });
  const { server, page, open } = await start(t, { words: config.words });
  await server.api('POST', 'time', { unix_s: Date.parse('2027-06-07T12:00Z') / 1000 });
  await board(server, 'door');
  await open('Exhibit');
  const session = () => config.read().sessions[0];
  const week = page.getByRole('list', { name: 'The coming week' });
  await page.getByLabel('New days').fill('Tue–Sun');
  await page.getByLabel('New times').fill('10:00-12:30, 1:30-5:00');
  await page.keyboard.press('Enter');
  await page.getByText(/Not saved.*1:30-5:00 could be by day or by night/).waitFor();
  await page.getByLabel('New times').fill('10am-12:30pm, 1:30-5pm');
  await page.keyboard.press('Enter');
  await week.getByText('10:00–12:30, 13:30–17:00').first().waitFor();
  assert.match(await week.innerText(), /^Mon,? 7 Jun\s+Silent\s+Tue,? 8 Jun\s+10:00/);
  await page.getByText(/^Opens Tue,? 8 Jun at 10:00$/).waitFor();

  await page.getByLabel('Add a song').selectOption('Pocket Mirrorball');
  await press(page, 'Add a pause');
  await page.getByLabel('seconds of item 2').fill('90');
  await page.getByRole('button', { name: 'Move item 2 up' }).dblclick({ delay: 50 });
  await until('it is saved', () => session().playlist?.[0].pause_s === 90);
  await server.api('PATCH', 'sessions/main/schedule', { hours: { mon: '11am-12:01pm' } });
  await page.getByText('Closes at 12:01').waitFor();
  for (let undos = 0; undos < 5; undos++) await page.getByRole('button', { name: 'Undo' }).first().click();
  await until('only the other console’s edit is left', () => !session().playlist && !session().hours['Tue–Sun']);
  assert.deepEqual(session().hours, { mon: '11am-12:01pm' });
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
  const config = writeConfig({ speakers: [{ name, layers: [1], group: 'hall' }] }, { volume_ceiling: 80 });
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
  await page.getByText(`${name} has not joined`).first().waitFor();
  await board(server, name);

  await page.getByLabel('Volume').fill('100');
  await press(page, 'Quieter');
  await press(page, 'Mute');
  await page.getByRole('button', { name: 'Unmute' }).waitFor();
  await serverShows(server, ({ volume, muted }) => volume === 75 && muted);
  await pollNow(page);
  await page.getByText('It is silent, because it is muted').first().waitFor();
  await page.getByRole('region', { name: 'The last 30 days' }).getByText('still going on').waitFor();
  await standIn(server, 'a visitor');
  await page.getByLabel('Level of the group hall').fill('40');
  await serverShows(server, ({ groups }) => groups[0].volume === 40);
  await press(page, 'Unmute');
  await page.goto(`${server.url}staff/#key=an-old-key`);
  await page.getByText('That link is out of date').waitFor();
  await page.getByText('All is well').waitFor();
  await page.getByText('1 of 1 speaker working').waitFor();
  assert.deepEqual(await stored(), [staffKey]);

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
