// A stand-in for a host: opens the console at the URL in Chromium, tunes the room with the default microphone, and
// turns Keep in tune on. It prints what the view shows whenever that changes, until it is ended.
// Usage: node console.js URL [SCREENSHOT]
import { setTimeout as sleep } from 'node:timers/promises';
import { launchBrowser, until } from '../browser/support/browser.js';

const [url, screenshot] = process.argv.slice(2);
const browser = await launchBrowser({ card: { browserEnv: {} } });
const page = await browser.newPage({ permissions: ['microphone'] });
page.on('pageerror', (error) => console.log(`error: ${error.message}`));
await page.goto(url);
await page.getByRole('link', { name: 'Tuning' }).click();
const button = (name) => page.getByRole('button', { name });

async function report() {
  for (let before = ''; ; await sleep(250)) {
    const parts = await page.locator('#listening:visible p, #notice, .tuning p, .tuned tbody tr').allTextContents();
    const shown = parts.filter(Boolean).join(' | ');
    if (shown === before) continue;
    console.log(`${(performance.now() / 1000).toFixed(1)} s: ${(before = shown)}`);
    if (screenshot) await page.screenshot({ path: screenshot });
  }
}

report();
await button('Tune the room').click();
await until('it is tuned', () => button('Undo').isEnabled(), 60000);
await button('Keep in tune').click();
