// The queue, as a host uses it in the console and as a phone plays it.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { until } from './support/browser.js';
import { PHONE, press, serverShows, useConsole } from './support/console.js';
import { says, useRoom } from './support/phone.js';
import { scratchFolder } from './support/server.js';
import { standIn } from './support/stand_in.js';
import { isSteady, writeStem } from './support/tone_song.js';

const TITLES = ['Alpha', 'Beta <b>', 'Gamma'];
const start = useConsole();
const room = useRoom();

function writeSongs() {
  const folder = scratchFolder();
  return TITLES.map((title, i) => {
    writeStem(path.join(folder, `${title}.wav`), 500 + 200 * i, 30);
    return path.join(folder, `${title}.wav`);
  });
}

const rows = (page) => page.getByRole('region', { name: 'Queue' }).getByRole('listitem');

const shows = (page, titles) =>
  until(`the queue is ${titles}`, async () => `${await rows(page).locator('b').allTextContents()}` === `${titles}`);

test('a host fills, reorders, skips, pauses and seeks, beside a second console and through a restart', async (t) => {
  const { server, page, open } = await start(t, { words: writeSongs() });
  const [alpha, beta, gamma] = TITLES;
  const speaker = await standIn(server, 'one');
  t.after(() => speaker.leave());
  await open();
  await page.getByRole('button', { name: `Queue ${beta}` }).dblclick();
  await server.ctl('queue', 'add', gamma);
  await press(page, `Queue ${alpha}`);
  await shows(page, [beta, gamma, alpha]);

  await rows(page).last().scrollIntoViewIfNeeded();
  const handle = await rows(page).last().locator('.handle').boundingBox();
  await page.mouse.move(handle.x + 20, handle.y + 20);
  await page.mouse.down();
  await page.mouse.move(handle.x + 20, handle.y - 100, { steps: 4 });
  await server.ctl('queue', 'remove', '2'); // while it is held
  await page.mouse.up();
  await shows(page, [alpha, beta]);
  await rows(page).first().locator('.handle').press('ArrowDown');
  await shows(page, [beta, alpha]);

  await press(page, 'Fade 3 s');
  await press(page, 'Next song');
  await serverShows(server, ({ song }) => song === beta);
  await page.getByRole('button', { name: 'Pause' }).dblclick();
  await serverShows(server, ({ paused }) => paused);
  await page.getByLabel('Place in the song').fill('20');
  await serverShows(server, ({ progress }) => progress.seconds === 20);

  await server.stop();
  await server.start();
  assert.match(await server.ctl('queue'), /^> +1 +0:30 +Beta <b>\n +2 +0:30 +Alpha\nSongs cross-fade for 3 s/);
  assert.match(await server.ctl('status'), /paused in "Beta <b>".*at 20\.0 s/);
  await server.ctl('queue', 'add', gamma);
  await shows(page, [beta, alpha, gamma]);
  await press(page, 'Go on');
  await serverShows(server, ({ playing, progress }) => playing && progress.seconds >= 20);
});

test('it fits a phone, where a double tap removes one song', async (t) => {
  const { server, page, open } = await start(t, { words: writeSongs(), ...PHONE, viewport: { width: 320, height: 640 } });
  await open();
  await press(page, 'Queue all');
  await until('all are queued', async () => (await rows(page).count()) === 3);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  await rows(page).first().getByRole('button', { name: 'Remove' }).dblclick({ delay: 100 });
  await serverShows(server, ({ queue }) => queue.count === 2);
  await until('two are left', async () => (await rows(page).count()) === 2);
});

test('a phone fetches a coming song before it plays, and the next one of the queue in time for an outage', async (t) => {
  const [alpha, beta] = TITLES;
  const { server, page } = await room.join(t, undefined, writeSongs());
  const plays = (hz) => room.hear(`${hz} Hz`, (take) => isSteady(take, hz));
  await plays(500);
  const asked = await server.api('POST', 'sessions/main/song', { song: beta, on: 'ready' });
  assert.equal(asked.coming.waiting_for, 2);
  await until('it has all been fetched', async () => !(await server.status()).coming, 15000); // the server waits 20 s
  await plays(700);

  await server.ctl('queue', 'add', alpha);
  await server.ctl('seek', '25');
  await says(page, /Alpha in/i);
  await server.stop('SIGKILL');
  await plays(500);
});
