// The pads for cues and scenes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from './support/browser.js';
import { becomes, PHONE, press, serverShows, useConsole, watchCalls } from './support/console.js';
import { board, writeConfig } from './support/exhibit.js';

const start = useConsole();
const SCENE = '<b>storm';

/** Two clicks in one task, so that a busy machine cannot pull them apart. */
const doubleTap = (button) =>
  button.evaluate((node) => [1, 2].forEach((detail) => node.dispatchEvent(new MouseEvent('click', { detail }))));

test('cues and scenes are played from two consoles, through a restart', async (t) => {
  const config = writeConfig({
    speakers: [{ name: 'door', layers: ['groove'], position: [0, 0], group: 'Everywhere' }],
    sounds: [{ name: 'Bell', position: [1.1, 2] }],
    scenes: [{ name: SCENE, arrangement: 'chorus', seconds: 600, fade_s: 0.1 }],
  });
  const { server, page, open, openAnother } = await start(t, { words: config.words });
  const door = await board(server, 'door');
  const pad = (name, where = page) => where.getByRole('button', { name, exact: true });
  const cues = page.getByRole('region', { name: 'Cues' });
  const [played, stopped] = ['POST', 'DELETE'].map((method) => watchCalls(page, method, '/effects'));
  await open();
  await pad('bell').getByText('At 1.1, 2').waitFor();
  await doubleTap(pad('bell'));
  await until('the speaker is told', () => door.heard.includes('"cues"'));
  await cues.getByRole('button', { name: 'Bar' }).click();
  await page.getByLabel('Where a cue plays').selectOption('Group: Everywhere');
  await pad('clap').click();
  await page.getByLabel('Where a cue plays').selectOption('Everywhere');
  await cues.getByRole('button', { name: 'Beat' }).click();
  await page.keyboard.press('d');
  await becomes(
    () => played.toSorted((a, b) => a.effect.localeCompare(b.effect)),
    [
      { effect: 'bell', on: 'now' },
      { effect: 'clap', on: 'bar', group: 'Everywhere' },
      { effect: 'gong', on: 'beat', everywhere: true },
    ],
  );
  await press(page, 'Stop cues');
  await becomes(() => stopped.length, 1);

  const phone = await openAnother('Stage', PHONE);
  await doubleTap(pad(SCENE));
  await pad(SCENE, phone).getByText(/^(10:0|9:\d)\d left$/).waitFor();
  await page.getByRole('region', { name: 'Now playing' }).getByText(`Scene: ${SCENE}`).waitFor();
  await pad('Back to the music', phone).tap();
  await serverShows(server, ({ scene }) => scene === null);
  await page.getByRole('button', { name: SCENE, pressed: false }).waitFor();
  await server.api('POST', 'sessions/main/scene', { scene: 'finale', seconds: 600 });
  await page.getByRole('region', { name: 'Scenes' }).getByRole('button', { name: 'finale', pressed: true }).waitFor();
  await phone.close();

  await press(page, 'Stop');
  await pad(SCENE).getByText('Needs music').waitFor();
  await server.stop();
  await page.getByText('Offline').waitFor();
  await server.start();
  await board(server, 'door');
  await page.getByText('Live', { exact: true }).waitFor();
  await pad('riser').click();
  await becomes(() => played[3], { effect: 'riser', on: 'now', everywhere: true });
  assert.equal(played.length, 4);
});
