import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { createHash } from 'node:crypto';
import { muffleVideo, tapToJoin } from './support/phone.js';
import { makeCard } from './support/card.js';
import { until } from './support/browser.js';
import { press, serverShows, showView, useConsole } from './support/console.js';
import { HOST_KEY, scratchFolder, startProgram, tutti } from './support/server.js';
import { startTap } from './support/tap.js';
import { writeStem } from './support/tone_song.js';

const start = useConsole();

/** A secret's hash is as good as the secret. */
function assertHasNone(traffic, secrets) {
  for (const secret of secrets)
    for (const form of [secret, createHash('sha256').update(secret).digest('hex').slice(0, 32)])
      assert.ok(!traffic.includes(form), `${form} crossed the network`);
}

test('the console, the staff page and tutti ctl never send a key, also through a restart', async (t) => {
  const config = path.join(scratchFolder(), 'exhibit.json');
  writeFileSync(config, '{"version": 1}');
  const { server, page, open } = await start(t, { words: ['--config', config] });
  const tap = await startTap(server);
  t.after(tap.stop);
  const staffKey = (await server.api('GET', 'exhibit')).staff_key;
  const stem = path.join(scratchFolder(), 'Tone.wav');
  writeStem(stem, 200, 1);

  await open('Songs', tap.url);
  await page.locator('.songs input[type=file]:not([webkitdirectory])').first().setInputFiles(stem);
  await page.getByRole('heading', { name: 'Tone', exact: true }).waitFor();
  await showView(page, 'Exhibit');
  await page.locator(`a[href$="#key=${staffKey}"]`).waitFor({ state: 'attached' });
  await server.stop();
  await server.start();
  await tutti('ctl', '--server', tap.directUrl, 'master', '40');
  await until('the console follows', async () => (await page.getByLabel('Master volume').inputValue()) === '40');
  const watching = page.waitForEvent('websocket').then((socket) => socket.waitForEvent('framereceived'));
  await showView(page, 'Race');
  assert.equal(JSON.parse((await watching).payload).type, 'race');
  await page.goto(`${tap.url}staff/#key=${HOST_KEY}`);
  await until('it has the staff key', async () => (await page.evaluate(() => Object.values(localStorage)))[0] === staffKey);
  await press(page, 'Mute');
  await serverShows(server, ({ muted }) => muted);

  const traffic = tap.seen();
  assertHasNone(traffic, [HOST_KEY, staffKey]);
  for (const [, ticket] of traffic.matchAll(/"type":"watch","ticket":"(\w+)"/g))
    assert.equal(traffic.split(ticket).length, 2, 'a ticket is seen only as it is used up');
  for (const sign of ['"type":"watch"', '/events HTTP', '/bytes HTTP', '{"volume":40', 'challenge_stale'])
    assert.ok(traffic.includes(sign), sign);
});

test('a phone and a board send their tokens once, and keep their seats through reloads and restarts', async (t) => {
  const { server, page } = await start(t);
  const tap = await startTap(server);
  const state = scratchFolder();
  const startBoard = () => startProgram('tutti-speaker', [tap.directUrl, '--state-dir', state], makeCard().env);
  const ids = async () => `${(await server.status()).speakers.map(({ id }) => id)}`;
  const identity = () => JSON.parse(readFileSync(path.join(state, '1/identity.json')));
  let [board, traffic] = [startBoard(), ''];
  t.after(() => [tap.stop(), board.kill('SIGKILL')]);
  const joinsAgain = (count) =>
    until(`${count} more have joined by their passes`, () => {
      traffic = tap.seen();
      return traffic.split('"type":"proof","proof"').length > count;
    });
  await serverShows(server, ({ speakers }) => speakers.length === 1);
  await page.addInitScript(muffleVideo);
  await page.goto(tap.url);
  await tapToJoin(page);
  await until('both have passes', async () => identity().pass && page.evaluate(() => localStorage['tutti.pass']));
  const [seated, tokens] = [await ids(), [identity().token, await page.evaluate(() => localStorage['tutti.token'])]];
  for (const token of tokens) assert.equal(tap.seen().split(token).length, 2);

  tap.forget();
  await page.reload();
  await tapToJoin(page);
  await joinsAgain(1);
  board.kill('SIGKILL');
  await once(board, 'exit');
  board = startBoard();
  await joinsAgain(2);
  await server.stop();
  await server.start();
  await joinsAgain(4);
  await serverShows(server, ({ speakers }) => speakers.every((each) => each.state !== 'away'));
  assert.equal(await ids(), seated);
  assertHasNone(traffic, tokens);
});
