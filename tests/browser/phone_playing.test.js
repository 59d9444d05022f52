import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from './support/browser.js';
import { nowS } from './support/card.js';
import { phonesOf, says, tapToJoin, useRoom } from './support/phone.js';
import { startProxy } from './support/proxy.js';
import { HUM_HZ, isSilent, isSteady, LEVEL, levels, TONES } from './support/tone_song.js';

const room = useRoom();
const HZ = TONES.verse.upper;

const hasSignal = (take, hz) => Math.max(...levels(take, hz, 0.002)) > 0.1;

test('takes no seat until one tap, and then plays its layer in time and follows the host', async (t) => {
  const { server, context, page } = await room.enter(t);
  const devtools = await context.newCDPSession(page);
  const untouched = async (expression) => (await devtools.send('Runtime.evaluate', { expression })).result.value;
  await page.goto(server.url);
  await until('it offers to join', () => untouched('document.body.innerText.includes("Join in")'));
  await sleep(500);
  assert.equal(await untouched('isSecureContext'), false);
  assert.deepEqual(await phonesOf(server), []);

  await tapToJoin(page);
  await room.hearInTime();
  assert.equal(await page.textContent('#layer'), 'upper');
  assert.equal(await page.locator('#bars i').count(), 8);

  await server.ctl('switch', '2 chorus', '--on', 'phrase');
  await says(page, /chorus in \d/i);
  await server.ctl('switch', '2 chorus');
  await room.hearInTime({ hz: TONES.chorus.upper });

  await server.ctl('master', '50');
  await room.hear('at a quarter', (take) => isSteady(take, TONES.chorus.upper, 0.25));
  await server.ctl('mute-layer', 'upper');
  await room.hear('nothing', isSilent);
  await says(page, /muted your layer/);
  await server.ctl('mute-all');
  await page.$eval('#playing', (screen) => {
    const note = () => (window.flashed ||= screen.matches('.inverted'));
    new MutationObserver(note).observe(screen, { attributeFilter: ['class'] });
  });
  const askedS = nowS();
  await server.ctl('identify', '2');
  await until('it chirps', () => hasSignal(room.card.take(askedS, nowS()), 1800));
  await until('it flashes', () => page.evaluate(() => window.flashed));
  await server.api('PATCH', 'sessions/main', { mode: 'pinned' });
  await says(page, /not given this phone a layer/);
});

test('settings act on the sound, reach the server and outlast a reload', async (t) => {
  const { server, page } = await room.join(t);
  const name = '<img src=x> 🎺';
  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByLabel('Name').fill(name);
  await page.getByLabel('Volume').fill('0');
  await room.hear('nothing', isSilent);
  await page.getByRole('button', { name: 'Click test' }).click();
  await room.hear('clicks', (take) => hasSignal(take, 2500));
  await page.getByLabel('Volume').fill('100');
  await page.getByLabel('Small speaker').check();
  await page.getByRole('button', { name: 'Bluetooth' }).click();
  await page.getByRole('button', { name: 'Done' }).click();
  await room.hearInTime({ lateMs: -200 });
  await until('the server has them', async () => (await phonesOf(server))[0].trim_ms === -200);

  await page.reload();
  await tapToJoin(page);
  await room.hearInTime({ lateMs: -200 });
  await room.hear('no bass', (take) => isSteady(take, HZ) && Math.max(...levels(take, HUM_HZ)) < LEVEL / 5);
  assert.deepEqual((await phonesOf(server)).map((phone) => [phone.seat, phone.name]), [[2, name]]);
  assert.equal(await page.textContent('#own-name'), name);
});

test('checks itself for 20 s, counts an underrun, and copies the result on plain HTTP', async (t) => {
  const { page } = await room.join(t);
  await room.hear('its layer', (take) => isSteady(take, HZ));
  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByRole('button', { name: 'Check this phone' }).click();
  const copy = page.getByRole('button', { name: 'Copy the result' });
  assert.ok(await copy.isDisabled());
  await page.evaluate(() => {
    for (const endMs = performance.now() + 800; performance.now() < endMs; );
  });
  await copy.click({ timeout: 40000 });
  await says(page, /Copied/);

  await page.locator('#close-check').click();
  await page.evaluate(() => addEventListener('paste', (event) => (window.pasted = event.clipboardData.getData('text'))));
  await page.getByLabel('Name').press('Control+v');
  const pasted = await page.evaluate('window.pasted');
  const figure = (label) => Number(pasted.match(new RegExp(`^${label}: ([\\d.]+)`, 'm'))[1]);
  assert.match(pasted, /^Engine: Chromium$[^]*^Browser: Mozilla/m);
  assert.equal(figure('Sample rate'), 48000);
  assert.ok(figure('Reported latency') > 5 && figure('Timestamp noise') < 20 && figure('Round trip') < 50, pasted);
  assert.ok(figure('Underruns') >= 1, pasted);
});

test('plays and invites from another session under a proxy, and says when stems do not come', async (t) => {
  const { server, page } = await room.enter(t);
  const proxy = await startProxy(server);
  t.after(proxy.stop);
  proxy.refuses = (url) => url.endsWith('.opus');
  await server.ctl('create', 'garden');
  await page.goto(`${proxy.url}s/garden`);
  await tapToJoin(page);
  await says(page, /will not download/);
  proxy.refuses = () => false;
  await room.hear('the first layer', (take) => isSteady(take, TONES.verse.lower));
  await says(page, /1 waiting for a phone/);
  await page.getByRole('button', { name: 'Invite' }).click();
  await page.getByRole('img', { name: `QR code for ${proxy.url}s/garden/` }).waitFor();
});

test('waits outside a locked room, and stays out once removed', async (t) => {
  const { server, page } = await room.enter(t);
  await server.ctl('lock');
  await page.goto(server.url);
  await tapToJoin(page);
  await says(page, /room is locked/);
  await server.ctl('unlock');
  await room.hear('its layer', (take) => isSteady(take, HZ));
  await server.ctl('remove', '2');
  await says(page, /host removed this phone/);
  await room.hear('nothing', isSilent, 1.5);
  assert.deepEqual(await phonesOf(server), []);
  await page.getByRole('button', { name: 'Join again' }).click();
  await room.hear('its layer', (take) => isSteady(take, HZ));
});
