// Races in real browsers, judged by what they draw and by what their sound cards play.
import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { launchBrowser, until, watchErrors } from './support/browser.js';
import { makeCard, nowS } from './support/card.js';
import { press, showView } from './support/console.js';
import { says } from './support/phone.js';
import { gapsBetween, joinPhone, keepTapping, median, raceOf, reaches } from './support/race.js';
import { HOST_KEY, scratchFolder, startProgram, startServer } from './support/server.js';
import { isSteady, LEVEL, levels, TONES, writeStem, writeToneSong } from './support/tone_song.js';

const SMALL_PHONE = { viewport: { width: 320, height: 568 }, hasTouch: true };
const FRAME_OF_TRAVEL = 9; // track units at top speed

const loudness = ({ samples }) => Math.sqrt(samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length);

async function serve(t, settings, words = []) {
  const server = await startServer(words);
  t.after(() => server.stop());
  for (const setting of Object.entries(settings)) await server.ctl('race', ...setting.map(String));
  return server;
}

async function browserWithCard(t) {
  const card = makeCard();
  const browser = await launchBrowser({ card });
  t.after(() => browser.close());
  return { card, browser };
}

async function phoneWithCard(t, server, name) {
  const { card, browser } = await browserWithCard(t);
  const page = await joinPhone(browser, server, name, SMALL_PHONE);
  return { card, page };
}

test('two phones line up, and a car and its engine cross between them all the way to a rematch', async (t) => {
  const server = await serve(t, { track: 5, laps: 1, cars: 1, difficulty: 'easy' });
  await server.ctl('stop');
  const watcher = await phoneWithCard(t, server, '<i>Bo</i>');
  const driver = await phoneWithCard(t, server, '<b>Ada</b>');
  await server.ctl('race', 'open');
  await press(watcher.page, 'Just watch');
  await press(driver.page, 'Move left');
  await until('they have changed places', async () => (await watcher.page.innerText('.race-lobby h1')) === '2');

  await server.ctl('race', 'start');
  await driver.page.waitForSelector('.race-lights .on');
  await keepTapping(driver.page, 280, 200);
  const { cars } = await reaches(server, 'podium', 60000);
  assert.deepEqual([cars.length, cars[0].laps, cars[0].points], [1, 1, 1]);

  const [own, other] = await Promise.all([driver, watcher].map(({ page }) => page.evaluate('window.seen')));
  const gaps = gapsBetween(own, other, 0).filter(({ speed }) => speed > 100);
  assert.ok(gaps.length > 20 && median(gaps.map(({ units }) => units)) < FRAME_OF_TRAVEL);

  const xs = other.map((frame) => frame.cars[0][0]);
  const middle = (Math.min(...xs) + Math.max(...xs)) / 2;
  const sinceEpochS = (ms) => nowS() + (ms - Date.now()) / 1000;
  const heard = ({ card }, side) =>
    median(
      other
        .filter(({ cars: [[x, , , velocityX, velocityY]] }) => side * (x - middle) > 130 && (velocityX || velocityY))
        .map(({ ms }) => loudness(card.take(sinceEpochS(ms), sinceEpochS(ms + 20)))),
    );
  assert.ok(heard(watcher, 1) > 0.01 && heard(watcher, -1) < heard(watcher, 1) / 30, 'the engine is where the car is');
  assert.ok(
    heard(driver, 1) > 0.003 && heard(driver, 1) < heard(driver, -1) * 0.7,
    "and quietly on its driver's phone",
  );

  await says(watcher.page, /<b>Ada<\/b> wins[^]*Leaderboard[^]*<b>Ada<\/b>/i);
  await driver.page.waitForSelector('.race-end:not([inert])');
  await press(driver.page, 'Rematch');
  await watcher.page.waitForSelector('.race-lights:visible');
  assert.deepEqual([...driver.page.errors, ...watcher.page.errors], []);
});

test('the game is fetched only for a race, ducks the music, survives a reload, and can be left', async (t) => {
  const server = await serve(t, { laps: 20, cars: 8 }, [writeToneSong()]);
  const { card, page } = await phoneWithCard(t, server, 'Ada');
  const fetched = () =>
    page.evaluate(() =>
      performance
        .getEntriesByType('resource')
        .map(({ name }) => name)
        .join(),
    );
  const lately = () => card.take(nowS() - 0.4, nowS() - 0.1);
  await until('the music is at full level', () => isSteady(lately(), TONES.verse.lower));
  assert.doesNotMatch(await fetched(), /race|screen|effects/);

  await server.ctl('race', 'start');
  await reaches(server, 'race');
  assert.match(await fetched(), /race-\w+\.wasm.*effects/);
  await until('the music plays on under the engines', () => {
    const level = median(levels(lately(), TONES.chorus.lower, 0.1));
    return level > 0.15 * LEVEL && level < 0.8 * LEVEL && loudness(lately()) > LEVEL;
  });

  await page.reload();
  await until('the computer drives', async () => (await raceOf(server)).cars[0].taken_over);
  await page.evaluate(() => document.getElementById('gate-button').click());
  await says(page, /take the car back/);
  await page.keyboard.down('Space');
  await until('the guest drives again', async () => !(await raceOf(server)).cars[0].taken_over);
  await page.keyboard.up('Space');

  await server.ctl('race', 'abort');
  await press(page, 'Leave');
  await until('the music is as it was', () => isSteady(lately(), TONES.verse.lower));
  await page.getByRole('button', { name: 'Join the race' }).tap();
  await page.waitForSelector('.race-lobby:visible');
  await server.ctl('race', 'close');
  await page.waitForSelector('#playing:visible');
  assert.deepEqual(page.errors, []);
});

test('the console sets a race up, places a speaker, and splits its screen and sound between players', async (t) => {
  const server = await serve(t, { laps: 20 });
  const { card, browser } = await browserWithCard(t);
  const page = await browser.newPage({ viewport: { width: 1000, height: 600 } });
  const errors = watchErrors(page);
  await page.goto(`${server.url}host/#key=${HOST_KEY}`);
  await showView(page, 'Race');
  const words = [server.directUrl, '--name', 'Corner', '--state-dir', scratchFolder()];
  const native = startProgram('tutti-speaker', words, makeCard().env);
  t.after(() => native.kill('SIGKILL'));
  await press(page, 'Place Corner');
  await page.getByRole('button', { name: 'Move', exact: true }).waitFor();
  await page.locator('.race-pane:visible').click();
  await until('it stands in the middle', async () => Math.abs((await raceOf(server)).placed[0].y - 50) < 2);
  await page.getByRole('group', { name: 'Players on this keyboard' }).getByRole('button', { name: '2' }).click();
  await page.locator('.race-table', { hasText: 'Player 2' }).waitFor();

  await page.getByRole('button', { name: 'Start' }).dblclick({ delay: 60 });
  await page.waitForSelector('.race-lights .on');
  await page.getByLabel('Master volume').focus();
  await page.keyboard.press('ArrowDown');
  await until('the fader has moved', async () => (await server.status()).volume === 99);
  await page.keyboard.press('ArrowUp');
  await page.keyboard.down('l');
  const cars = await until('player 2 leads player 1', async () => {
    const race = await raceOf(server);
    return race.cars[1].position < race.cars[0].position && race.cars;
  });
  assert.deepEqual([cars[1].driver, cars[1].taken_over], ['keyboard', false]);
  assert.equal(await page.locator('.race-pedal:visible').count(), 2);
  await until('it is heard', () => loudness(card.take(nowS() - 0.3, nowS() - 0.1)) > 0.02);
  assert.equal((await server.status()).volume, 99);

  const isSilent = () => loudness(card.take(nowS() - 0.3, nowS() - 0.1)) === 0;
  await press(page, 'Mute all');
  await until('it is muted', isSilent);
  await press(page, 'Mute all');
  await until('it is unmuted', () => !isSilent());
  await showView(page, 'Speakers');
  await until('the race is left behind', isSilent);
  await page.getByLabel('Search').pressSequentially('al');
  assert.equal(await page.getByLabel('Search').inputValue(), 'al');
  await showView(page, 'Race');
  await until('it is heard again', () => !isSilent());

  await page.getByRole('button', { name: 'Abort' }).dblclick({ delay: 60 });
  await until('it is silent', isSilent);
  assert.deepEqual([(await raceOf(server)).phase, await page.innerText('#notice')], ['lobby', '']);
  assert.deepEqual(await page.locator('.lane td:first-child').allInnerTexts(), ['–', '–', '–', '–']);
  assert.deepEqual(errors, []);
});

test("a song's cues replace the sprites on a phone and in the console, until the song changes", async (t) => {
  const CUES = { First: ['countdown', 10000], Second: ['start', 12000] }; // above all in the built-in sounds
  const songs = Object.entries(CUES).map(([title, [name, hz]]) => {
    const folder = path.join(scratchFolder(), title);
    mkdirSync(path.join(folder, 'cues'), { recursive: true });
    writeStem(path.join(folder, 'cues', `${name}.wav`), hz, 1);
    return folder;
  });
  const server = await serve(t, { laps: 20 }, songs);
  const phone = await phoneWithCard(t, server, 'Ada');
  const desk = await browserWithCard(t);
  const page = await desk.browser.newPage({ viewport: { width: 1000, height: 600 } });
  await page.goto(`${server.url}host/#key=${HOST_KEY}`);
  await showView(page, 'Race');
  await press(page, 'Sound');
  await server.ctl('race', 'open');
  await phone.page.waitForSelector('.race-lobby:visible');

  for (const title of Object.keys(CUES)) {
    await server.ctl('song', title);
    await until('the song plays', async () => (await server.status()).song === title);
    const fromS = nowS();
    await server.ctl('race', 'start');
    await reaches(server, 'race');
    const toS = nowS() + 0.8;
    await until('the start has sounded', () => nowS() > toS + 0.2);
    await server.ctl('race', 'abort');
    for (const { card } of [phone, desk]) {
      const isHeard = ([, hz]) => levels(card.take(fromS, toS), hz).filter((level) => level > LEVEL / 4).length > 15;
      assert.deepEqual(Object.values(CUES).filter(isHeard), [CUES[title]]);
    }
  }
  assert.deepEqual(phone.page.errors, []);
});
