import assert from 'node:assert/strict';
import { test } from 'node:test';
import { press, useConsole } from './support/console.js';
import { HOST_KEY, serverVariables } from './support/server.js';

const start = useConsole();
serverVariables.container = 'oci';

test('in a container the console asks for the address, and again after a restart', async (t) => {
  const { server, page, open } = await start(t);
  const input = page.getByLabel('The computer’s address');
  await open('Stage');
  await page.getByText('This page has reached it').waitFor();
  assert.equal(await input.inputValue(), new URL(server.url).host);
  for (const [typed, answer] of [
    ['localhost', 'Phones cannot reach that address'],
    ['my laptop:x', 'That is not an address'],
    [' 192.168.1.20 ', `Phones now join at 192.168.1.20:${server.port}`],
  ]) {
    await input.fill(typed);
    await press(page, 'Put it in the code');
    await page.getByText(answer).waitFor();
  }
  await page.locator('.join-card .address', { hasText: `192.168.1.20:${server.port}` }).first().waitFor();
  assert.equal((await server.api('GET', 'server')).may_be_behind_nat, false);
  await server.stop();
  await server.start();
  await input.waitFor();
  assert.equal((await input.inputValue()).trim(), '192.168.1.20');

  // As with the host's own network: the page is at the very address that the server gives out.
  const looked = page.waitForResponse('**/api/server');
  await page.goto(`${server.directUrl}host/#key=${HOST_KEY}`);
  await looked;
  await page.getByRole('img', { name: 'QR code to join' }).first().waitFor();
  assert.ok(await input.isHidden());
});
