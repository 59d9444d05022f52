// What playlists and songs leave to chance, in the Exhibit and Songs views.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { becomes, press, serverShows, showView, useConsole } from './support/console.js';
import { board, writeConfig } from './support/exhibit.js';
import { scratchFolder } from './support/server.js';
import { writeStem } from './support/tone_song.js';

const start = useConsole();

/** `stems` has the seconds of each file. */
function writeSong(title, stems, recipe = {}) {
  const folder = path.join(scratchFolder(), title);
  Object.entries(stems).forEach(([name, seconds], index) => {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeStem(path.join(folder, `${name}.wav`), 200 + 100 * index, seconds);
  });
  writeFileSync(path.join(folder, 'song.json'), JSON.stringify({ bitrate: 16, ...recipe }));
  return folder;
}

async function type(page, label, text) {
  await page.getByLabel(label).fill(text);
  await page.keyboard.press('Enter');
}

test('weights, pause ranges, shuffle, cross-fade and seed are shown, kept, edited and undone', async (t) => {
  const songs = ['Dawn', 'Noon', 'Dusk'].map((title) => writeSong(title, { hum: 1 }));
  const [dawn, noon, dusk] = ['Dawn', 'Noon', 'Dusk'].map((song) => ({ song, repeat: 600 }));
  const playlist = [{ ...dawn, weight: 2, note: 'twice' }, noon, dusk, { pause_s: [10, 20] }];
  const before = { name: 'main', mode: 'spread', playlist, cross_fade_s: 1.5, seed: 7 };
  const config = writeConfig(before);
  const session = () => config.read().sessions[0];
  const { server, page, open } = await start(t, { words: [...songs, ...config.words] });
  await board(server, 'door');
  await open('Exhibit');
  const panel = page.getByRole('region', { name: 'Playlist' });
  const shown = () => panel.locator('input:visible').evaluateAll((all) => all.map(({ value }) => value).join(' '));
  await becomes(shown, '1.5 7 600 2 600 1 600 1 10 20');

  await panel.getByRole('button', { name: 'Shuffle', pressed: true }).click();
  await panel.getByText('Not saved. Weights work only with shuffle').waitFor();
  await type(page, 'longest time of item 4', '5');
  await panel.getByText('give the shorter time first').waitFor();
  await becomes(shown, '1.5 7 600 2 600 1 600 1 10 20');
  await page.getByLabel('seconds of item 4').fill('30');
  await page.keyboard.press('Tab');
  await type(page, 'longest time of item 4', '40');
  await becomes(session, { ...before, playlist: playlist.with(3, { pause_s: [30, 40] }) });
  await type(page, 'weight of item 2', '100');
  await type(page, 'weight of item 3', '100');
  await panel.getByText(/Not saved.*use smaller weights/).waitFor();
  await becomes(shown, '1.5 7 600 2 600 100 600 1 30 40');
  for (const item of [1, 2]) await type(page, `weight of item ${item}`, '1');
  await type(page, 'Seed', '');
  await type(page, 'Cross-fade', '3');
  const plain = [{ ...dawn, note: 'twice' }, noon, dusk, { pause_s: [30, 40] }];
  await becomes(session, { name: 'main', mode: 'spread', playlist: plain, cross_fade_s: 3, shuffle: true });
  await panel.getByRole('button', { name: 'Shuffle' }).dblclick();
  await becomes(shown, '3  600 600 600 30 40');
  for (let undos = 0; undos < 7; undos++) await panel.getByRole('button', { name: 'Undo' }).click();
  await becomes(session, before);

  // What is half typed does not go to the item that another console has put in its place.
  await page.getByLabel('times of item 1').fill('5');
  const changed = [dusk, noon, dawn];
  await server.api('PATCH', 'sessions/main/schedule', { playlist: changed, shuffle: true });
  await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
  await becomes(shown, '1.5 7 600 1 600 1 600 1');
  assert.deepEqual(session().playlist, changed);

  await showView(page, 'Stage');
  const { next } = await server.status();
  await page.getByRole('region', { name: 'Now playing' }).getByText(new RegExp(`^${next.song} in `)).waitFor();
  await press(page, 'Next song');
  await serverShows(server, ({ song }) => song === next.song);
  assert.equal(await page.getByRole('region', { name: 'Cues' }).count(), 0);
});

test('a song’s cues, free loops, weights and scatter are shown, and outlast edits', async (t) => {
  const recipe = {
    bpm: 120,
    layers: [{ name: 'beat' }, { name: 'air', files: ['wind', 'rain'], free: true }],
    arrangements: ['calm', 'storm'].map((name, index) => ({ name, folder: '.', start_bar: index + 1, bars: 1 })),
    order: { calm: 3, storm: 1 },
    scatter: [{ cues: 'bird', every_s: [4, 20] }],
  };
  const song = writeSong('Garden', { beat: 4, wind: 3, rain: 3, 'cues/bird': 1 }, recipe);
  const { page, open } = await start(t, { words: [song] });
  await open('Songs');
  await page.getByText('Each round has 3 turns of calm, 1 turn of storm.').waitFor();
  assert.equal(await page.getByText('3 s free loop').count(), 1);
  await page.getByLabel('Choose air').check();
  await press(page, 'Ungroup');
  await page.getByLabel('Name of section 1').fill('still');
  await press(page, 'Apply');
  await page.getByText('Each round has 3 turns of still, 1 turn of storm.').waitFor();
  assert.equal(await page.getByText('3 s free loop').count(), 2);
  await page.getByText('bird plays by itself every 4 to 20 s').waitFor();
  assert.match(await page.getByRole('region', { name: 'Cues' }).innerText(), /bird\s*1\ss/);
});
