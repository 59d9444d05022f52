import assert from 'node:assert/strict';
import { after, before } from 'node:test';
import { launchBrowser, until, watchErrors } from './browser.js';
import { HOST_KEY, startServer } from './server.js';

export const LAPTOP = { width: 1280, height: 800 };
export const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };

export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
export const showView = (page, name) => page.getByRole('navigation').getByRole('link', { name }).click();

/** Waits until the server's status passes a check. */
export const serverShows = (server, check) => until(`${check}`, async () => check(await server.status()));

/** Returns a function that gives a test a server and a page, and fails it if the page has an error. */
export function useConsole() {
  let browser;
  before(async () => (browser = await launchBrowser()));
  after(() => browser.close());
  return async (t, { words = [], viewport = LAPTOP, ...device } = {}) => {
    const [server, page] = await Promise.all([startServer(words), browser.newPage({ viewport, ...device })]);
    const errors = watchErrors(page);
    t.after(async () => {
      await page.close();
      await server.stop();
      assert.deepEqual(errors, []);
    });
    const open = (view = 'Stage', root = server.url) =>
      page.goto(`${root}host/#key=${HOST_KEY}`).then(() => showView(page, view));
    return { server, page, open };
  };
}
