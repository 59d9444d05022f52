// The same page over HTTPS, where the browser has Wake Lock.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { test } from 'node:test';
import { until } from './support/browser.js';
import { tapToJoin, useRoom } from './support/phone.js';
import { HOST_NAME, scratchFolder, startServer } from './support/server.js';
import { isSteady, TONES, writeToneSong } from './support/tone_song.js';

const room = useRoom();

function watchWakeLock() {
  const request = navigator.wakeLock.request.bind(navigator.wakeLock);
  navigator.wakeLock.request = () => ((window.askedToStayAwake = true), request());
}

test('plays over HTTPS, and keeps the screen on with Wake Lock', async (t) => {
  const [certificate, key] = ['cert.pem', 'key.pem'].map((name) => path.join(scratchFolder(), name));
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${HOST_NAME}`.split(' ');
  execFileSync('openssl', [...request, '-keyout', key, '-out', certificate], { stdio: 'ignore' });
  const server = await startServer([writeToneSong(), '--tls-cert', certificate, '--tls-key', key]);
  t.after(() => server.stop());

  const { page } = await room.enter(t, { ignoreHTTPSErrors: true });
  await page.addInitScript(watchWakeLock);
  await page.goto(server.url.replace('http:', 'https:'));
  await tapToJoin(page);
  await room.hear('the first layer', (take) => isSteady(take, TONES.verse.lower));
  await until('it has asked to stay awake', () => page.evaluate(() => window.askedToStayAwake));
});
