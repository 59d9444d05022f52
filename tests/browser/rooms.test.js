// A party that has only phones.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { launchBrowser, until, watchErrors } from './support/browser.js';
import { muffleVideo, says, tapToJoin } from './support/phone.js';
import { HOST_KEY, startServer } from './support/server.js';

let browser, server;

before(async () => ([browser, server] = await Promise.all([launchBrowser(), startServer(['--rooms', 'open', '--room-quota', '2'])])));
after(() => Promise.all([browser.close(), server.stop()]));

/** Runs in every frame. */
const countTaps = () => addEventListener('pointerdown', ({ isTrusted }) => isTrusted && window.noteTap(), true);

async function openPhone(t, url) {
  const page = await browser.newPage({ viewport: { width: 320, height: 568 }, hasTouch: true, isMobile: true });
  const errors = watchErrors(page);
  Object.assign(page, { taps: 0, fetched: [], controls: page.frameLocator('#host iframe') });
  page.on('request', (request) => page.fetched.push(request.url()));
  await page.exposeFunction('noteTap', () => page.taps++);
  await page.addInitScript(countTaps);
  await page.addInitScript(muffleVideo);
  t.after(() => page.close().then(() => assert.deepEqual(errors, [])));
  await page.goto(url);
  return page;
}

const tap = (where, name, role = 'button') => where.getByRole(role, { name }).first().tap();
const shoot = (page, name) => process.env.TUTTI_SHOTS && page.screenshot({ path: `${process.env.TUTTI_SHOTS}/${name}.png` });
const statusOf = (code) => server.api('GET', `sessions/${code}`);

async function startRoom(t) {
  const host = await openPhone(t, server.url);
  await says(host, /Start a room/);
  await shoot(host, 'first-screen');
  await tap(host, 'Start a room');
  const digits = host.controls.locator('.digits');
  return { host, code: await until('it shows its code', async () => (await digits.textContent()).replace(/\D/g, '')) };
}

test('from the address to a countdown takes three taps on the first phone and one on the second', async (t) => {
  const { host, code } = await startRoom(t);
  await shoot(host, 'invite');
  const guest = await openPhone(t, host.url());
  // Looking at a page counts as a tap with the browser, so the page may have joined by itself.
  await guest.waitForSelector('#gate-button:enabled:visible, #playing:visible');
  if (await guest.isVisible('#gate-button:enabled')) await tap(guest, 'Join in');
  await guest.waitForSelector('#playing:visible');
  await tap(host.controls, 'Race', 'link');
  await host.controls.getByText('Difficulty').waitFor();
  await shoot(host, 'race');
  await tap(host.controls, 'Start a race');
  await host.waitForSelector('#race:visible');
  const race = await until('the countdown', () => server.api('GET', `sessions/${code}/race`).then((now) => now.phase !== 'lobby' && now));
  assert.equal(race.drivers.length, 2);
  await Promise.all([host, guest].map((page) => page.waitForSelector('#race:visible')));
  assert.equal(host.taps, 3);
  assert.ok(guest.taps <= 1);
  assert.deepEqual(guest.fetched.filter((url) => url.includes('controls')), []);
  assert.equal((await server.status()).speakers.length, 0);

  assert.equal(await host.isVisible('#open-host'), false);
  await server.api('POST', `sessions/${code}/race/abort`);
  await host.waitForSelector('#race #open-host');
  await shoot(host, 'lobby');
  await tap(host, 'Host controls');
  await tap(host.controls, 'Close');
  await guest.waitForSelector('#playing:visible');
});

test('a code can be typed, and the role outlasts a reload and a restart and passes on', async (t) => {
  const { host, code } = await startRoom(t);
  const guest = await openPhone(t, server.url);
  async function type(text) {
    await guest.getByLabel('Room code').fill(text);
    await tap(guest, /^Join$/);
  }
  await type('1234');
  await says(guest, /nine digits/);
  await type(`${code.slice(0, 8)}${(Number(code[8]) + 1) % 10}`);
  await says(guest, /There is no room/);
  await tap(guest, 'Start again');
  await type(` ${code.slice(0, 3)}-${code.slice(3, 6)} ${code.slice(6)}`);
  await guest.waitForSelector('#playing:visible');
  assert.equal(await guest.isVisible('#open-host'), false);

  await server.stop();
  await server.start();
  await host.reload();
  await tapToJoin(host);
  await host.waitForSelector('#open-host:visible');
  await shoot(host, 'playing');
  await tap(host, 'Host controls');
  await tap(host.controls, 'Music', 'link');
  await tap(host.controls, 'Mute all');
  await until('the room is muted', async () => (await statusOf(code)).muted);
  const cueAnswer = host.waitForResponse((response) => response.url().endsWith('/effects') && response.status() !== 401);
  await tap(host.controls, 'bell');
  assert.equal((await (await cueAnswer).json()).ignored, false);
  await shoot(host, 'music');
  await tap(host.controls, 'Tune', 'link');
  await host.controls.getByText('has not been tuned').waitFor();
  await shoot(host, 'tune');
  await until('both are back', async () => (await statusOf(code)).speakers.every(({ state }) => state !== 'away'));
  await tap(host.controls, 'Guests', 'link');
  await shoot(host, 'guests');
  await tap(host.controls, 'Pass the role on');
  await tap(host.controls, /Seat 2/);
  await guest.waitForSelector('#host:visible');
  await host.waitForSelector('#host iframe', { state: 'detached' });
  await host.waitForSelector('#playing:visible');
  assert.equal(await host.isVisible('#open-host'), false);

  await tap(guest.controls, 'Guests', 'link');
  await tap(guest.controls, 'End the room');
  await until('it has ended', async () => {
    await guest.controls.getByRole('button', { name: /Press again|End the room/ }).tap({ timeout: 500 }).catch(() => {});
    return !(await server.api('GET', 'rooms')).rooms.some(({ session }) => session === code);
  });
  await says(host, /There is no room/);
});

/** Three seconds of a square wave. */
function makeWav() {
  const [rate, bytes] = [8000, 24000];
  const head = Buffer.from('RIFF....WAVEfmt ....................data....');
  for (const [at, value] of [[4, 36 + bytes], [16, 16], [20, 0x10001], [24, rate], [28, rate], [32, 0x80001], [40, bytes]])
    head.writeUInt32LE(value, at);
  return Buffer.concat([head, Buffer.alloc(bytes).map((_, i) => (i % 40 < 20 ? 100 : 156))]);
}

test('a host adds a song from the phone, plays it and removes it', async (t) => {
  const { host, code } = await startRoom(t);
  const own = host.controls.getByRole('region', { name: 'Your songs' });
  async function choose(name, buffer) {
    const [chooser] = await Promise.all([host.waitForEvent('filechooser'), tap(own, 'Add songs')]);
    await chooser.setFiles({ name, mimeType: 'audio/wav', buffer });
  }
  await tap(host.controls, 'Music', 'link');
  await own.getByText('0 of 2 MB used').waitFor();
  await choose('Too big.wav', Buffer.alloc(3e6));
  await own.getByText('the room has 2.0 MB left').waitFor();
  await shoot(host, 'over-quota');
  await choose('Our <b>song.wav', makeWav());
  await own.getByRole('listitem').getByText('Our <b>song').waitFor();
  await shoot(host, 'own-songs');
  const first = (await statusOf(code)).song;
  await tap(host.controls, /^Our <b>song/);
  await until('the phone has it', async () => {
    const { song, speakers } = await statusOf(code);
    return song === 'Our <b>song' && speakers[0].state === 'ready' && host.fetched.some((url) => url.endsWith('.opus'));
  });
  await tap(host, 'Done');
  await says(host, /Our <b>song/);
  await tap(host, 'Host controls');
  await until('the first song is back', async () => {
    await tap(host.controls, new RegExp(`^${first}`));
    return (await statusOf(code)).song === first;
  });
  await until('it is removed', async () => {
    await own.getByRole('button', { name: /Press again|Remove/ }).tap({ timeout: 500 }).catch(() => {});
    return !(await own.getByRole('listitem').count());
  });
  assert.equal((await server.api('GET', 'songs')).songs.length, 1);
});

test('the console’s header has room for the session’s name beside all its tabs', async (t) => {
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.goto(`${server.url}host/#key=${HOST_KEY}`);
  const name = page.locator('#session b', { hasText: 'main' });
  for (const width of [760, 900, 960, 1024, 1050, 1150, 1250, 1280, 1366, 1440, 1500, 1920]) {
    await page.setViewportSize({ width, height: 768 });
    assert.ok(await name.evaluate((b) => b.clientWidth > 0 && b.clientWidth >= b.scrollWidth), `at ${width} px`);
    if (width === 1366) await shoot(page, 'header');
  }
});

test('the server’s own host plays along from the console', async (t) => {
  const page = await openPhone(t, `${server.url}host/#key=${HOST_KEY}`);
  await tap(page, 'Use my phone');
  await shoot(page, 'play-along');
  await tap(page, 'Play along on this device', 'link');
  await page.waitForURL(/s\/main\/$/);
  await tapToJoin(page);
  await tap(page, 'Host controls');
  await tap(page.controls, 'Music', 'link');
  await tap(page.controls, 'Mute all');
  await until('the session is muted', async () => (await server.status()).muted);
  assert.equal((await server.status()).speakers.length, 1);
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify(localStorage)), new RegExp(HOST_KEY));
});
