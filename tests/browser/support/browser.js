import { existsSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { HOST_NAME } from './server.js';

function findChromium() {
  const candidates = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, 'chromium'));
  const found = process.env.TUTTI_CHROMIUM ?? candidates.find(existsSync);
  if (!found) throw new Error('install chromium, or name it in TUTTI_CHROMIUM');
  return found;
}

/**
 * A headless Chromium that can reach only loopback. Unless `autoplay` is set, sound needs a tap, as on a phone.
 * It is muted unless it has a `card`, from card.js, to play to.
 * On a `host` from hosts.js, it reaches only that network.
 */
export function launchBrowser({
  autoplay = false,
  card = undefined,
  host = undefined,
  serverAddress = '127.0.0.1',
} = {}) {
  return chromium.launch({
    ...(card && { env: { ...process.env, ...card.browserEnv }, ignoreDefaultArgs: ['--mute-audio'] }),
    executablePath: host?.wrap(findChromium()) ?? findChromium(),
    args: [
      `--host-resolver-rules=MAP ${HOST_NAME} ${serverAddress}, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost`,
      `--autoplay-policy=${autoplay ? 'no-user-gesture-required' : 'document-user-activation-required'}`,
      '--no-proxy-server',
      '--disable-gpu',
      '--disable-quic',
    ],
  });
}

/** Collects uncaught errors and breaches of the content security policy in the array that it returns. */
export function watchErrors(page) {
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (line) => /Content Security Policy/i.test(line.text()) && errors.push(line.text()));
  return errors;
}

/** Resolves to the first truthy result of `look`. The limit is generous, for a busy machine. */
export async function until(what, look, limitMs = 20000) {
  for (const deadline = Date.now() + limitMs; Date.now() < deadline; await sleep(100)) {
    const result = await look();
    if (result) return result;
  }
  throw new Error(`timed out waiting until ${what}`);
}
