// A phone in a room, judged by what its sound card plays. A native speaker in seat 1 says what "in time" is.
//
// A busy machine can break up any moment's sound, so each check waits for one stretch that is right. The faults
// that they look for would spoil every stretch.
import assert from 'node:assert/strict';
import { after, before } from 'node:test';
import { launchBrowser, until, watchErrors } from './browser.js';
import { makeCard, nowS } from './card.js';
import { scratchFolder, startProgram, startServer } from './server.js';
import { blipGapMs, blipTimeS, isSteady, TONES, writeToneSong } from './tone_song.js';

const STRETCH_S = 1.1; // holds a blip
const IN_TIME_MS = 8; // the rig measures the microseconds

/** Runs in the page. The card takes only one stream, so the video that keeps the screen on must not really play. */
export function muffleVideo() {
  HTMLMediaElement.prototype.play = async () => {};
}

/** Taps the gate's button. Playwright's own ways of looking at a page count as a tap, and may have come first. */
export async function tapToJoin(page) {
  await page.waitForSelector('#gate-button:enabled, #gate.troubled, #playing:visible', { state: 'attached' });
  await page.evaluate(() => document.getElementById('gate-button').click());
}

class Room {
  nativeCard = makeCard();
  #song = writeToneSong();
  #browser;

  constructor(rate) {
    this.card = makeCard(rate);
  }

  async open() {
    this.#browser = await launchBrowser({ card: this.card });
  }

  close() {
    return this.#browser.close();
  }

  /** A new server with its native speaker, and a phone that has not yet opened the page, all until the test ends. */
  async enter(t, contextOptions = {}, songs = [this.#song]) {
    const server = await startServer(songs);
    const native = startProgram(
      'tutti-speaker',
      [server.directUrl, '--state-dir', scratchFolder()],
      this.nativeCard.env,
    );
    const context = await this.#browser.newContext({ viewport: { width: 320, height: 568 }, ...contextOptions });
    await context.addInitScript(muffleVideo);
    const page = await context.newPage();
    const errors = watchErrors(page);
    t.after(async () => {
      await context.close();
      native.kill('SIGKILL');
      await server.stop();
      assert.deepEqual(errors, []);
    });
    await until('the native speaker is seated', async () => (await server.status()).speakers.length);
    return { server, context, page };
  }

  /** Enters, opens the page and joins. */
  async join(t, script = undefined, songs = undefined) {
    const entered = await this.enter(t, {}, songs);
    if (script) await entered.page.addInitScript(script);
    await entered.page.goto(entered.server.url);
    await tapToJoin(entered.page);
    return entered;
  }

  /** Waits for a stretch of the phone's sound, all of it after this call, that `isRight`. */
  hear(what, isRight, seconds = 0.3) {
    const startS = nowS();
    return until(`the phone plays ${what}`, () => {
      const endS = nowS();
      return endS - seconds > startS && isRight(this.card.take(endS - seconds, endS));
    });
  }

  hearInTime({ hz = TONES.verse.upper, lateMs = 0, seconds = STRETCH_S } = {}) {
    const isRight = (take) => {
      const nativeS = blipTimeS(this.nativeCard.take(take.fromS, take.fromS + seconds));
      return isSteady(take, hz) && Math.abs(blipGapMs(blipTimeS(take), nativeS) - lateMs) < IN_TIME_MS;
    };
    return this.hear(`${hz} Hz, ${lateMs} ms after the native speaker`, isRight, seconds);
  }
}

/** One browser for the tests of a file. */
export function useRoom(rate = undefined) {
  const room = new Room(rate);
  before(() => room.open());
  after(() => room.close());
  return room;
}

export const phonesOf = async (server) => (await server.status()).speakers.filter(({ kind }) => kind === 'phone');

export const says = (page, pattern) =>
  until(`the page says ${pattern}`, async () => pattern.test(await page.innerText('body'))).catch(async (error) => {
    throw new Error(`${error.message}; it says ${JSON.stringify(await page.innerText('body'))}`);
  });
