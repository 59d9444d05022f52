import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { tapToJoin, useRoom } from './support/phone.js';
import { scratchFolder, startServer } from './support/server.js';
import { LEVEL, levels, writeStem } from './support/tone_song.js';

const [BODY_HZ, TAIL_HZ] = [500, 900];
const room = useRoom();

test('a phone rings a tail over the next pass', async (t) => {
  const folder = path.join(scratchFolder(), 'Ringing');
  mkdirSync(folder);
  const [body, tail] = [path.join(folder, 'body.wav'), path.join(scratchFolder(), 'tail.wav')];
  writeStem(body, BODY_HZ, 2);
  writeStem(tail, TAIL_HZ, 1);
  const [content, ending] = [readFileSync(body), readFileSync(tail).subarray(44)];
  ending.copy(content, content.length - ending.length);
  writeFileSync(body, content);
  writeFileSync(path.join(folder, 'song.json'), JSON.stringify({ bpm: 240, bars: 1, tails: true }));

  const { page } = await room.enter(t);
  const server = await startServer([folder]);
  t.after(() => server.stop());
  await page.goto(server.url);
  await tapToJoin(page);
  const hasAll = (take, hz) => levels(take, hz).every((level) => level > LEVEL / 2);
  await room.hear('the loop and its tail at once', (take) => hasAll(take, BODY_HZ) && hasAll(take, TAIL_HZ));
});
