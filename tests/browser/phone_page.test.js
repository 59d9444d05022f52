// The page as it is served and seen, with the bundled song.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { pulseOf } from '../../client/web/screens/picture.js';
import { launchBrowser, until } from './support/browser.js';
import { says } from './support/phone.js';
import { startProxy } from './support/proxy.js';
import { startServer } from './support/server.js';

let server, browser;
before(async () => ([server, browser] = await Promise.all([startServer(), launchBrowser({ autoplay: true })])));
after(() => Promise.all([server.stop(), browser.close()]));

async function openPage(t, options = {}, script = () => {}) {
  const page = await browser.newPage(options);
  t.after(() => page.close());
  await page.addInitScript(script);
  await page.goto(server.url);
  return page;
}

test('the page is checked every time, and its assets are kept for ever', async () => {
  const page = await fetch(server.directUrl);
  assert.equal(page.headers.get('cache-control'), 'no-cache');
  assert.match(page.headers.get('content-security-policy'), /default-src 'none'.*frame-ancestors 'none'/);
  const script = server.directUrl + (await page.text()).match(/assets\/main[^"]+/)[0];
  const [gzipped, plain] = await Promise.all(
    ['gzip', 'identity'].map((encoding) => fetch(script, { headers: { 'accept-encoding': encoding } })),
  );
  assert.match(gzipped.headers.get('cache-control'), /immutable/);
  assert.deepEqual([gzipped, plain].map(({ headers }) => headers.get('content-encoding')), ['gzip', null]);
  assert.equal(await gzipped.text(), await plain.text());
  for (const path of ['assets/none.js', 'assets/', 's/a%20b', 's/a/b/'])
    assert.equal((await fetch(server.directUrl + path, { redirect: 'manual' })).status, 404, path);
});

test('with autoplay it joins untouched, on under 150 kB', async (t) => {
  const proxy = await startProxy(server);
  const page = await browser.newPage();
  t.after(() => page.close().then(proxy.stop));
  proxy.refuses = (url) => url.endsWith('.opus');
  await page.goto(proxy.url);
  await until('it has a seat', async () => (await server.status()).speakers.length);
  await page.waitForSelector('#playing');
  assert.ok(proxy.bodyBytes < 150e3, `${proxy.bodyBytes} bytes`);
});

test('it fetches the other arrangements ahead, and says when it has them', async (t) => {
  const proxy = await startProxy(server);
  const page = await browser.newPage();
  t.after(() => page.close().then(proxy.stop));
  const fetched = new Set();
  proxy.refuses = (url) => url.endsWith('.opus') && !fetched.add(url);
  await server.ctl('create', 'ahead');
  await page.goto(`${proxy.url}s/ahead/`);
  await says(page, /Loading \d+%/);
  await until('it has them all', async () => !(await page.textContent('#download')));
  assert.ok(fetched.size > 12, `${fetched.size} segments`); // an arrangement has four
});

test('all of it fits a small screen, either way up', async (t) => {
  const page = await openPage(t);
  await page.waitForSelector('#playing');
  for (const viewport of [{ width: 320, height: 568 }, { width: 568, height: 320 }]) {
    await page.setViewportSize(viewport);
    const spill = await page.$eval('#playing', (all) => [all.scrollWidth - innerWidth, all.scrollHeight - innerHeight]);
    assert.deepEqual(spill, [0, 0], JSON.stringify(viewport));
  }
});

test('large text breaks no layer’s name', async (t) => {
  const page = await openPage(t, { viewport: { width: 320, height: 568 } });
  await page.waitForSelector('#playing');
  const lines = await page.$eval('#layer', (title) => {
    document.documentElement.style.fontSize = '300%';
    return Math.floor(title.offsetHeight / parseFloat(getComputedStyle(title).lineHeight));
  });
  assert.equal(lines, 1);
});

test('a browser that takes the security policy to forbid WebAssembly is told that it is too old', async (t) => {
  const page = await openPage(t, {}, () => {
    const policy = Object.assign(document.createElement('meta'), { httpEquiv: 'content-security-policy', content: "script-src 'self'" });
    document.addEventListener('readystatechange', () => document.head.append(policy), { once: true });
  });
  await says(page, /cannot play along[^]*Chrome 97/);
});

test('the picture moves, unless the guest has asked for less motion', async (t) => {
  const page = await openPage(t);
  await page.waitForSelector('#playing');
  const moves = () =>
    page.$eval('#picture', async (canvas) => {
      const first = canvas.toDataURL();
      await new Promise((resolve) => setTimeout(resolve, 300));
      return canvas.toDataURL() !== first;
    });
  await until('it moves', moves);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await until('it is still', async () => !(await moves()));
});

test('no tempo pulses more than three times a second', () => {
  for (const bpm of [125, 180, 181, 400, 800]) {
    const beatS = 60 / bpm;
    const pulseAt = (ms) => pulseOf({ playing: 1, beatsPerBar: 4, beatS, beat: ms / 1000 / beatS });
    const pulses = [...Array(10000).keys()].filter((ms) => pulseAt(ms + 1) > pulseAt(ms)).length;
    assert.ok(pulses >= 10 && pulses <= 30, `${pulses} in ten seconds at ${bpm} bpm`);
  }
});

test('on plain HTTP a video with sound keeps the screen on', async (t) => {
  const page = await openPage(t, { hasTouch: true, isMobile: true }, () => {
    const { play } = HTMLMediaElement.prototype;
    HTMLMediaElement.prototype.play = function () {
      window.video = this;
      return play.call(this);
    };
  });
  const isPlaying = ({ video } = window) => video?.currentTime > 0 && !video.paused && !video.muted && !video.loop;
  await until('the video plays', () => page.evaluate(isPlaying));
});

test('it plays with storage blocked, and explains itself with no WebAssembly', async (t) => {
  const blocked = await openPage(t, {}, () => {
    for (const area of ['localStorage', 'sessionStorage'])
      Object.defineProperty(window, area, { get: () => JSON.parse('blocked') });
  });
  await says(blocked, /Seat \d/);
  await says(await openPage(t, {}, () => delete window.WebAssembly), /cannot play along[^]*Lockdown Mode/);
});
