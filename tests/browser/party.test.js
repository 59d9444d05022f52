// What guests do: scan again, mistype, tap twice and lose the Wi-Fi. These go by what the pages and the server say.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { launchBrowser, until, watchErrors } from './support/browser.js';
import { press, serverShows, showView } from './support/console.js';
import { says } from './support/phone.js';
import { startProxy } from './support/proxy.js';
import { HOST_KEY, HOST_NAME, startServer } from './support/server.js';
import { standIn } from './support/stand_in.js';

let browser;
before(async () => (browser = await launchBrowser({ autoplay: true })));
after(() => browser.close());

/** A server, a proxy to it, and a phone on which `scan` opens a tab. */
async function start(t) {
  const [server, context] = await Promise.all([startServer(), browser.newContext({ viewport: { width: 360, height: 640 } })]);
  const proxy = await startProxy(server);
  const errors = [];
  t.after(async () => {
    await context.close();
    proxy.stop();
    await server.stop();
    assert.deepEqual(errors.flat(), []);
  });
  async function scan(path = '', root = proxy.url) {
    const page = await context.newPage();
    errors.push(watchErrors(page));
    await page.goto(root + path);
    return page;
  }
  return { server, proxy, scan };
}

const seated = (page, session = 'main') => says(page, new RegExp(`Seat \\d[^]*Session ${session}`));
const speakersOf = async (server) => (await server.status()).speakers;

/** Returns a function that ends it. */
function goOffline(proxy) {
  proxy.refuses = (url) => url.endsWith('/ws');
  proxy.cutSockets();
  return () => (proxy.refuses = () => false);
}

test('scanning again takes over from the old tab, which can take the sound back or become another', async (t) => {
  const { server, scan } = await start(t);
  const old = await scan();
  await seated(old);
  const [{ id }] = await speakersOf(server);
  const settings = { name: 'Ann', volume: 61, trim_ms: -190, muted: true };
  await server.api('PATCH', `sessions/main/speakers/${id}`, settings);
  await server.ctl('lock');

  const fresh = await scan();
  await says(old, /Playing in another tab/);
  await says(fresh, /Seat 1 Ann[^]*host has muted this phone[^]*Silent/i);
  await old.getByRole('button', { name: 'Play here instead' }).dblclick();
  await says(fresh, /Playing in another tab/);
  await seated(old);
  const [ann, ...others] = await speakersOf(server);
  assert.deepEqual([ann, others], [{ ...ann, ...settings, id, twin: false }, []]);

  await server.ctl('unlock');
  await press(fresh, 'Make this tab another speaker');
  await says(fresh, /Seat 2 Browser/);
  await fresh.reload();
  await says(fresh, /Seat 2 Browser/);
  const host = await scan(`host/#key=${HOST_KEY}`);
  await showView(host, 'Invite');
  await host.getByRole('link', { name: 'Add a speaker on this device' }).click();
  await serverShows(server, ({ speakers }) => speakers.length === 3);
  await seated(old);
});

test('a tab that was cut off does not take the sound back by itself', async (t) => {
  const { server, proxy, scan } = await start(t);
  const old = await scan();
  await seated(old);
  const comeBack = goOffline(proxy);
  // The same site, but past the fault.
  proxy.refuses = (url) => url.endsWith('/tutti/ws');
  const fresh = await scan('s/main/');
  await seated(fresh);
  comeBack();
  await says(old, /Playing in another tab/);
  await seated(fresh);
  assert.equal((await speakersOf(server)).length, 1);
});

test('a mistyped or ended session says so, and is made only when the guest asks', async (t) => {
  const { server, proxy, scan } = await start(t);
  const first = await scan();
  await seated(first);
  await server.ctl('mute', '1');
  const page = await scan('gardn');
  await says(page, /There is no session “gardn”/);
  assert.equal(page.url(), `${proxy.url}s/gardn/`);
  assert.doesNotMatch(await server.ctl('sessions'), /gardn/);
  await seated(first);

  await press(page, 'Start it as a new one');
  await seated(page, 'gardn');
  await says(first, /Playing in another tab/);
  const [guest] = (await server.api('GET', 'sessions/gardn')).speakers;
  assert.equal(guest.muted, false);

  const comeBack = goOffline(proxy);
  await server.api('DELETE', `sessions/gardn/speakers/${guest.id}`);
  await until('it has ended', async () => !(await server.ctl('sessions')).includes('gardn'));
  comeBack();
  await says(page, /There is no session “gardn”/);
  await press(page, 'Join the main session');
  await says(page, /Session main[^]*host has muted this phone/);
  await says(await scan('s/Küche/'), /nothing at this address[^]*scan/);
});

test('what the guest and the host do holds through a cut connection', async (t) => {
  const { server, proxy, scan } = await start(t);
  const page = await scan();
  await seated(page);
  const name = page.getByLabel('Name');
  const rename = (text) => name.fill(text).then(() => name.press('Enter'));
  await page.getByRole('button', { name: 'Settings' }).dblclick();
  await rename(' \u200b ');
  await says(page, /cannot be blank/);

  proxy.strandSockets();
  await rename('あ'.repeat(36));
  await says(page, /too long/);
  await press(page, 'Bluetooth');
  await page.reload();
  await serverShows(server, ({ speakers: [own] }) => own.name === 'あ'.repeat(21) && own.trim_ms === -200);

  await press(page, 'Settings');
  await rename('Ann');
  await serverShows(server, ({ speakers: [own] }) => own.name === 'Ann');
  await server.api('PATCH', `sessions/main/speakers/${(await speakersOf(server))[0].id}`, { name: 'Porch' });
  await page.getByLabel('Volume').fill('0');
  await serverShows(server, ({ speakers: [own] }) => own.volume === 0);
  assert.equal((await speakersOf(server))[0].name, 'Porch');
  await press(page, 'Done');
  await says(page, /Your volume is at zero/);

  const comeBack = goOffline(proxy);
  await server.ctl('remove', '1');
  comeBack();
  await says(page, /host removed this phone/);
  assert.deepEqual(await speakersOf(server), []);
  await press(page, 'Join again');
  await seated(page);
});

test('a phone is told what the host does to it, and shows what is heard', async (t) => {
  const { server, scan } = await start(t);
  const other = await standIn(server, 'Bob');
  const page = await scan();
  await says(page, /Seat 2[^]*Chords/i);
  await server.ctl('rename', '2', 'Porch');
  await says(page, /host has renamed this phone “Porch”/);
  Object.assign(other.report, { sounding: false, ready: false });
  await page.getByLabel('groove: yours').waitFor();
  await page.getByLabel('chords: waiting for a phone').waitFor();
  await says(page, /Seat 2/);
  await server.ctl('move', '2', '1');
  await says(page, /moved to seat 1/);
  await server.ctl('volume', '1', '0');
  await says(page, /host has set your volume to zero/);
  await page.getByLabel('groove: waiting for a phone').waitFor();
  await server.ctl('stop');
  await server.ctl('mute', '1');
  await page.reload();
  await says(page, /host has muted this phone/);
});

test('a WebSocket that never opens is not blamed on the Wi-Fi, unless nothing else answers either', async (t) => {
  const { proxy, scan } = await start(t);
  proxy.stallsUpgrades = true;
  const page = await scan('', proxy.url.replace(HOST_NAME, '127.0.0.1'));
  await says(page, /Your Wi-Fi is fine[^]*Try \S+\.local/);
  proxy.refuses = () => true;
  await says(page, /Cannot reach the host/);
});
