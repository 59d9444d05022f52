// For test_nginx.py: joins from the phone page, opens the console, and stays until its input ends.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { launchBrowser, watchErrors } from '../browser/support/browser.js';
import { tapToJoin } from '../browser/support/phone.js';

const [pageUrl, consoleUrl] = process.argv.slice(2);
const browser = await launchBrowser();
try {
  const context = await browser.newContext({ ignoreHTTPSErrors: true });
  context.setDefaultTimeout(60000);
  const [phone, host] = [await context.newPage(), await context.newPage()];
  const errors = [phone, host].map(watchErrors);
  await phone.goto(pageUrl);
  await tapToJoin(phone);
  await phone.locator('#layer', { hasText: 'middle' }).waitFor();
  await host.goto(consoleUrl);
  await host.getByText('Probes').first().waitFor({ state: 'attached' });
  await once(process.stdin.resume(), 'end');
  assert.deepEqual(errors.flat(), []);
} finally {
  await browser.close();
}
