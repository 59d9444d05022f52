import assert from 'node:assert/strict';
import { after, before } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { launchBrowser, until, watchErrors } from './browser.js';
import { HOST_KEY, startServer } from './server.js';

export const LAPTOP = { width: 1280, height: 800 };
export const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };

export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
export const showView = (page, name) => page.getByRole('navigation').getByRole('link', { name }).click();

/** Waits until the server's status passes a check. */
export const serverShows = (server, check) => until(`${check}`, async () => check(await server.status()));

/** Waits until `look` gives that value, and otherwise fails with the last one that it gave. */
export async function becomes(look, wanted) {
  let seen;
  await until(`${look}`, async () => isDeepStrictEqual((seen = await look()), wanted)).catch((error) => {
    assert.deepEqual(seen, wanted);
    throw error;
  });
}

/** Collects the bodies of a page's calls with that method and path, in the array that it returns. */
export function watchCalls(page, method, ending) {
  const bodies = [];
  // One that is sent again with a new challenge counts once.
  page.on('response', (response) => {
    const request = response.request();
    if (request.method() === method && request.url().endsWith(ending) && response.ok()) bodies.push(request.postDataJSON());
  });
  return bodies;
}

/** Returns a function that gives a test a server and a page, and fails it if the page has an error. */
export function useConsole() {
  let browser;
  before(async () => (browser = await launchBrowser()));
  after(() => browser.close());
  return async (t, { words = [], viewport = LAPTOP, ...device } = {}) => {
    const [server, page] = await Promise.all([startServer(words), browser.newPage({ viewport, ...device })]);
    const errors = watchErrors(page);
    const pages = [page];
    t.after(async () => {
      await Promise.all(pages.map((each) => each.close()));
      await server.stop();
      assert.deepEqual(errors, []);
    });
    const open = (view = 'Stage', root = server.url) =>
      page.goto(`${root}host/#key=${HOST_KEY}`).then(() => showView(page, view));
    /** Opens one more console. */
    async function openAnother(view, options = { viewport: LAPTOP }) {
      const other = await browser.newPage(options);
      pages.push(other);
      other.on('pageerror', (error) => errors.push(error.message));
      await other.goto(`${server.url}host/#key=${HOST_KEY}`);
      await showView(other, view);
      return other;
    }
    return { server, page, open, openAnother };
  };
}
