import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, renameSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { until, watchErrors } from './support/browser.js';
import { press, serverShows, showView, useConsole } from './support/console.js';
import { tapToJoin } from './support/phone.js';
import { startProxy } from './support/proxy.js';
import { HOST_KEY, scratchFolder } from './support/server.js';
import { standIn } from './support/stand_in.js';
import { writeStem } from './support/tone_song.js';

const BUNDLED_SONG = fileURLToPath(new URL('../../stems', import.meta.url));
const start = useConsole();

/** Waits until a screenshot holds exactly these QR codes. */
async function showsCodes(page, ...texts) {
  const file = path.join(scratchFolder(), 'screen.png');
  await until(`the screen has the codes ${texts}`, async () => {
    await page.screenshot({ path: file });
    const { stdout, error } = spawnSync('zbarimg', ['--quiet', '--raw', '--nodbus', '-Sdisable', '-Sqr.enable', file]);
    assert.ifError(error);
    return `${String(stdout).trim().split('\n').sort()}` === `${texts.sort()}`;
  });
}

test('the key is asked for, leaves the address bar, and is in no URL, under a sub-path too', async (t) => {
  const { server, page } = await start(t);
  const proxy = await startProxy(server);
  t.after(proxy.stop);
  const urls = [];
  page.on('request', (request) => urls.push(request.url()));
  const play = page.getByRole('button', { name: 'Play' });

  await page.goto(`${proxy.url}host/`);
  await page.getByText('~/.local/state/tutti/server/host-key').waitFor();
  await page.getByLabel('Host key').fill('wrong');
  await press(page, 'Open the console');
  await page.getByText('not this server’s host key').waitFor();
  await page.getByLabel('Host key').fill(` ${HOST_KEY} `);
  await page.keyboard.press('Enter');
  await play.waitFor();

  await page.goto(`${proxy.url}host/#key=%E2%82%AC`);
  await page.getByText('not this server’s host key').waitFor();
  await page.goto(`${proxy.url}host/#key=${HOST_KEY.replaceAll('-', '%2D')}`);
  await play.waitFor();
  assert.equal(page.url(), `${proxy.url}host/`);
  await page.reload();
  await play.waitFor();
  assert.deepEqual(
    urls.filter((url) => !url.startsWith(proxy.url) || url.includes('?') || url.includes(HOST_KEY)),
    [],
  );
});

test('the staff key, or too many wrong ones, leave the form up with the reason', async (t) => {
  const { server, page } = await start(t);
  async function tryKey(key, reason) {
    await page.getByLabel('Host key').fill(key);
    await Promise.all([page.waitForResponse('**/api/songs'), page.keyboard.press('Enter')]);
    await page.locator('#key-problem', { hasText: reason }).waitFor();
    assert.ok(await page.locator('#console').isHidden());
  }
  await page.goto(`${server.url}host/`);
  await tryKey((await server.api('GET', 'exhibit')).staff_key, 'The staff key is only for');
  await page.reload();
  for (let guess = 0; guess < 30; guess++)
    await fetch(`${server.directUrl}api/songs`, { headers: { authorization: 'Bearer wrong' } });
  await page.route('**/api/songs', async (route) => {
    await fetch(`${server.directUrl}api/songs`, { headers: { authorization: 'Bearer wrong' } }); // the allowance refills
    await route.continue();
  });
  await tryKey('wrong', 'Too many wrong keys');
  await page.getByLabel('Host key').fill(HOST_KEY);
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Play' }).waitFor();
});

test('a double tap counts once, and a second console does not turn a press round', async (t) => {
  const { server, page, open } = await start(t);
  await open();
  const asked = [];
  page.on('request', (request) => request.method() !== 'GET' && asked.push(request.url().split('/').pop()));
  await page.getByRole('button', { name: 'Play' }).dblclick({ delay: 100 });
  const stop = page.getByRole('button', { name: 'Stop', exact: true });
  await stop.hover();
  await page.mouse.down();
  await server.ctl('stop');
  await page.getByRole('button', { name: 'Play' }).waitFor();
  await page.mouse.up();
  await until('it has asked', () => asked.includes('stop'));
  assert.deepEqual(asked, ['play', 'stop']);
});

test('Stage counts the speakers that are heard, and none until it knows', async (t) => {
  const { server, page, open } = await start(t);
  const [first] = [await standIn(server, 'Ann'), await standIn(server, 'Bob')];
  const counts = (wanted) =>
    until(`Stage counts ${wanted}`, async () => `${await page.locator('.strip small').allTextContents()}`.startsWith(wanted));
  let answer;
  const held = new Promise((resolve) => (answer = resolve));
  await page.route('**/api/sessions/main', (route) => held.then(() => route.continue()));
  await open();
  await counts('…,…,…');
  answer();
  await counts('1 speaker,1 speaker,No speaker');
  Object.assign(first.report, { sounding: false, ready: false });
  await counts('1 speaker,No speaker,No speaker');
  await showView(page, 'Speakers');
  await page.getByRole('row', { name: /Ann.*None Stopped/ }).waitFor();
  await page.getByRole('row', { name: /2 Bob.*groove Ready/ }).waitFor();
});

test('the deck, pads, mixer and library run the music', async (t) => {
  const drone = scratchFolder();
  writeStem(path.join(drone, 'hum.wav'), 220, 3);
  const { server, page, open } = await start(t, { words: [BUNDLED_SONG, drone] });
  await open();
  const pad = (name) => page.getByRole('region', { name: 'Arrangements' }).getByRole('button', { name, exact: true });

  await press(page, 'Play');
  await page.locator('.count', { hasText: /^\d\.[2-4]$/ }).waitFor();
  await press(page, 'Phrase');
  await press(page, 'chorus');
  const secondsLeft = async () => Number(/In ([\d.]+) s/.exec(await pad('chorus').textContent())?.[1]);
  const first = await until('the pad counts', secondsLeft);
  await until('the count falls', async () => (await secondsLeft()) < first);
  assert.equal((await server.status()).pending.arrangement, 'chorus');

  await page.keyboard.press('q');
  assert.equal(await pad('Beat').getAttribute('aria-pressed'), 'true');
  await page.keyboard.press('5');
  await pad('finale').getByText('Playing').waitFor();
  await page.keyboard.press('m');
  await page.keyboard.press('Space');
  await serverShows(server, (now) => now.arrangement === 'finale' && now.muted && !now.playing);

  await press(page, 'Mute chords');
  await press(page, 'Solo lead');
  await press(page, 'Spread');
  await page.getByLabel('Level of groove').fill('40');
  await page.getByLabel('Master volume').fill('70');
  await serverShows(
    server,
    ({ mix, mode, volume }) => mix[0].level === 40 && mix[1].muted && mix[2].solo && mode === 'spread' && volume === 70,
  );

  await page.getByRole('button', { name: /1 layer/ }).click();
  await page.getByLabel('Level of hum').waitFor();
  assert.deepEqual((await server.status()).layers, ['hum']);
});

test('a fader stays under the finger, and follows the server once let go', async (t) => {
  const { server, page, open } = await start(t);
  await open();
  const master = page.getByLabel('Master volume');
  await master.hover();
  await page.mouse.down();
  const held = await master.inputValue();
  await serverShows(server, ({ volume }) => volume === Number(held));
  await server.ctl('master', '5');
  await server.ctl('mute-all');
  await page.getByRole('button', { name: 'Mute all', pressed: true }).waitFor();
  assert.equal(await master.inputValue(), held);
  await page.mouse.up();
  await until('it follows', async () => (await master.inputValue()) === '5');
});

test('sessions are created, chosen and ended', async (t) => {
  const { server, page, open } = await start(t);
  await open();
  await press(page, 'Session main');
  await page.getByLabel('New session').fill('Küche');
  await press(page, 'Create');
  await page.getByText(/"Küche" is not a session name.*no accents/).waitFor();
  await page.getByLabel('New session').fill('garden');
  await press(page, 'Create');
  await showsCodes(page, `${server.directUrl}s/garden/`);

  await press(page, 'Session garden');
  await press(page, 'End');
  await press(page, 'Press again to confirm');
  await until('it is gone', async () => !(await server.ctl('sessions')).includes('garden'));
  await press(page, 'Close');

  await server.ctl('create', 'attic');
  await press(page, 'Session main');
  await page.getByRole('button', { name: /^attic/ }).click();
  await page.getByText('/s/attic').first().waitFor();
  await server.ctl('end', 'attic');
  await page.getByText('The session attic has ended').waitFor();
});

test('the projector shows codes that decode, and help comes when nobody does', async (t) => {
  const { server, page, open } = await start(t);
  await page.clock.install();
  await page.route('**/api/server', (route) =>
    route.fulfill({ json: { url: server.directUrl, other_urls: ['http://second.test:4440/'] } }),
  );
  await open('Invite');
  await page.getByText('Phones cannot reach this address').waitFor();
  await page.getByLabel('Network name').fill('Café; "A"');
  await page.getByLabel('Password').fill('a\\b:c,d');
  await press(page, 'Show Wi-Fi code');
  await page.keyboard.press('f');
  await page.waitForFunction(() => document.fullscreenElement);
  await showsCodes(page, server.directUrl, String.raw`WIFI:T:WPA;S:Café\; \"A\";P:a\\b\:c\,d;;`);
  await press(page, 'Leave full screen');
  await press(page, 'Hide');

  await page.clock.setSystemTime(Date.now() + 60000);
  await press(page, 'second.test:4440');
  await page.getByText('keeps devices apart').waitFor();
  await showsCodes(page, 'http://second.test:4440/');
});

test('it says when the server is away, and carries on when it is back', async (t) => {
  const { server, page, open } = await start(t);
  await open();
  await page.getByText('Live', { exact: true }).waitFor();
  await server.stop('SIGKILL');
  await page.getByRole('alert').getByText('The server is not answering').waitFor();
  await server.start();
  await page.getByText('The server is not answering').waitFor({ state: 'hidden' });
  await press(page, 'Play');
  await page.getByRole('button', { name: 'Stop', exact: true }).waitFor();
});

test('every view fits a small phone and names its controls', async (t) => {
  const { server, page, open } = await start(t, { viewport: { width: 320, height: 568 } });
  await standIn(server, 'W'.repeat(64));
  await open();
  await page.getByText('1 speaker', { exact: true }).waitFor();
  for (const view of await page.getByRole('navigation').getByRole('link').allTextContents()) {
    await showView(page, view.replace(/\d+$/, ''));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320, view);
    assert.doesNotMatch(await page.locator('body').ariaSnapshot(), /- (button|slider|textbox|searchbox|link)(?! ")/);
  }

  await showView(page, 'Stage');
  await page.evaluate(() => (document.documentElement.style.fontSize = '200%'));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  const gaps = await page.$$eval('#tabs a', (tabs) => {
    const words = tabs.map((tab) => {
      const range = document.createRange();
      range.selectNode(tab.childNodes[1]);
      return range.getBoundingClientRect();
    });
    return words.slice(1).map(({ left }, before) => left - words[before].right);
  });
  assert.ok(Math.min(...gaps) >= 3, `${gaps}`);
});

test('Stage shows a lock and a song that is late, and a phone that joins meanwhile plays when it comes', async (t) => {
  const [library, drive] = [scratchFolder(), scratchFolder()];
  mkdirSync(path.join(library, 'Motet'));
  writeStem(path.join(library, 'Motet', 'alto.wav'), 440, 2);
  const { server, page, open } = await start(t, { words: ['--library', library] });
  await server.ctl('song', 'Motet');
  await server.ctl('lock');
  await server.stop();
  renameSync(path.join(library, 'Motet'), path.join(drive, 'Motet'));
  await server.start();
  await open();
  await page.getByText('Waiting for its song').waitFor();
  await page.getByText('Locked: new guests cannot join.').waitFor();
  await press(page, 'Unlock');
  await serverShows(server, ({ locked }) => !locked);
  for (const view of ['Speakers', 'Plan', 'Songs', 'Race', 'Exhibit', 'Stage']) await showView(page, view);

  const phone = await page.context().browser().newPage();
  const errors = watchErrors(phone);
  t.after(() => phone.close());
  await phone.goto(server.url);
  await tapToJoin(phone);
  await phone.getByText('No music yet').waitFor();
  renameSync(path.join(drive, 'Motet'), path.join(library, 'Motet'));
  await phone.locator('#playing').getByText('Motet').waitFor();
  await page.getByText('Playing', { exact: true }).first().waitFor();
  assert.deepEqual(errors, []);
});
