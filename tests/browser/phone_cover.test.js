import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { until } from './support/browser.js';
import { PHONE, useConsole } from './support/console.js';
import { muffleVideo, tapToJoin } from './support/phone.js';
import { scratchFolder } from './support/server.js';
import { writeStem } from './support/tone_song.js';

const start = useConsole();

test('a phone shows the title, artist and cover, and tells the lock screen', async (t) => {
  const song = scratchFolder();
  writeStem(path.join(song, 'tune.wav'), 200, 1);
  writeFileSync(path.join(song, 'song.json'), '{"title": "Reed", "artist": "The <b>Rushes"}');
  execFileSync('ffmpeg', ['-v', 'error', '-f', 'lavfi', '-i', 'testsrc=s=96x64', '-frames:v', '1', `${song}/cover.png`]);
  const { server, page } = await start(t, { words: [song], ...PHONE });
  await page.addInitScript(muffleVideo);
  await page.goto(server.url);
  await tapToJoin(page);
  await until('the cover is drawn', () => page.evaluate(() => document.getElementById('cover').naturalWidth === 96));
  assert.equal(await page.textContent('#song'), 'Reed · The <b>Rushes');
  const told = await page.evaluate(() => {
    const { title, artist, artwork } = navigator.mediaSession.metadata;
    return [title, artist, artwork[0].src];
  });
  assert.deepEqual(told, ['Reed', 'The <b>Rushes', await page.locator('#cover').evaluate(({ src }) => src)]);
});
