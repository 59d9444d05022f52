// What a scene needs: a server, speakers and pages, on loopback. It ends them all when the scene is over.
// @ts-check
/** @import { Browser, BrowserContextOptions, Page } from 'playwright-core' */
import { tmpdir } from 'node:os';
import { fileURLToPath } from 'node:url';
import { until } from '../../tests/browser/support/browser.js';
import { makeCard } from '../../tests/browser/support/card.js';
import { muffleVideo, tapToJoin } from '../../tests/browser/support/phone.js';
import { HOST_KEY, scratchFolder, startProgram, startServer } from '../../tests/browser/support/server.js';

/** @typedef {Awaited<ReturnType<typeof startServer>>} Server */

/** The address that the manual uses in its examples. It is only shown: nothing connects to it. */
const SHOWN_URL = 'http://192.168.1.20:4440/';
const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));
const LAPTOP = { viewport: { width: 1440, height: 810 } };
const PHONE = { viewport: { width: 390, height: 750 }, hasTouch: true, isMobile: true };
const PANEL_MARGIN = 10; // in pixels, less than the gap to the next panel

export const PATIENCE_MS = 120000; // for a build with sanitizers on a busy machine

export class Studio {
  /** @type {(() => unknown)[]} */
  #endings = [];
  #browser;

  /** @param {Browser} browser */
  constructor(browser) {
    this.#browser = browser;
  }

  /** @param {string[]} words more arguments for tutti-server */
  async server(words = []) {
    const server = await startServer([...words, '--public-url', SHOWN_URL]);
    this.#endings.push(() => server.stop());
    return server;
  }

  /** A tutti-speaker on a virtual sound card. @type {(server: Server, name: string) => Promise<void>} */
  async nativeSpeaker(server, name) {
    const words = [server.directUrl, '--name', name, '--state-dir', scratchFolder()];
    const child = startProgram('tutti-speaker', words, makeCard().env);
    this.#endings.push(() => child.kill('SIGKILL'));
    const hasJoined = async () => (await server.status()).speakers.some((speaker) => speaker.name === name);
    await until(`${name} has joined`, hasJoined, PATIENCE_MS);
  }

  /** A phone with no page open yet. @param {BrowserContextOptions} options */
  async phone(options = {}) {
    const page = await this.#browser.newPage({ ...PHONE, ...options });
    page.setDefaultTimeout(PATIENCE_MS);
    await page.addInitScript(muffleVideo);
    return page;
  }

  /** The host console. @type {(server: Server, view: string) => Promise<Page>} */
  async console(server, view) {
    const page = await this.#browser.newPage(LAPTOP);
    page.setDefaultTimeout(PATIENCE_MS);
    await page.goto(`${server.directUrl}host/#key=${HOST_KEY}`);
    await page.getByRole('navigation').getByRole('link', { name: view }).click();
    return page;
  }

  async close() {
    await this.#browser.close();
    for (const end of this.#endings.reverse()) await end();
  }
}

/** Takes the next seat. @type {(page: Page, server: Server, name: string) => Promise<void>} */
export async function join(page, server, name) {
  const seat = (await server.status()).speakers.length + 1;
  await page.goto(server.directUrl);
  await tapToJoin(page);
  await page.waitForSelector('#playing:visible');
  await server.ctl('rename', String(seat), name);
}

/** A PNG of the window. It fails if the page shows a path of this machine. @param {Page} page */
export async function shoot(page, { fullPage = false } = {}) {
  const text = await page.innerText('body');
  const leak = [`${tmpdir()}/`, REPOSITORY].find((folder) => text.includes(folder));
  if (leak) throw new Error(`the page shows a path in ${leak}`);
  return page.screenshot({ fullPage });
}

/** A PNG of a view of the console down to its last panel, however many it has. @param {Page} page */
export async function shootWhole(page) {
  await page.mouse.move(0, 0); // so that nothing is highlighted
  await page.evaluate(() => scrollTo(0, 0));
  return shoot(page, { fullPage: true });
}

/** A PNG of the console's panels from the first name to the last. @type {(page: Page, ...names: string[]) => Promise<Buffer>} */
export async function shootPanels(page, ...names) {
  await page.mouse.move(0, 0);
  await page.evaluate(() => scrollTo(0, 0));
  const boxes = await Promise.all(names.map((name) => page.getByRole('region', { name, exact: true }).boundingBox()));
  const [first, last] = [boxes[0], boxes.at(-1)];
  const [width, height] = [first.width, last.y + last.height - first.y].map((pixels) => pixels + 2 * PANEL_MARGIN);
  return page.screenshot({ fullPage: true, clip: { x: first.x - PANEL_MARGIN, y: first.y - PANEL_MARGIN, width, height } });
}
