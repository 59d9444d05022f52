// The scenes with a race. Scripts work the throttles.
// @ts-check
/** @import { Page } from 'playwright-core' */
/** @import { Server, Studio } from './studio.js' */
import { setTimeout as sleep } from 'node:timers/promises';
import { keepTapping, reaches } from '../../tests/browser/support/race.js';
import { saveAnimation, savePicture } from './images.js';
import { join, PATIENCE_MS, shoot, shootWhole } from './studio.js';

const SCREEN = { viewport: { width: 320, height: 568 } };
const FRAMES_PER_SECOND = 20;
const FRAME_MS = 1000 / FRAMES_PER_SECOND;
const FILM_MS = 9000;
const WARM_UP_MS = 500; // for the browser to start sending frames
const MAX_TAKES = 8; // which end before a heat of ten laps does
const SMOOTH_SHARE = 0.9;
const SPREADING_MS = 3000; // from the start until the cars have drawn apart
/** How long each phone's thumb is down and then up. They differ, so that the cars overtake each other. */
const THUMBS_MS = { Left: [300, 170], Middle: [260, 160], Right: [340, 200] };

/** @type {(server: Server, settings: Record<string, string | number>) => Promise<void>} */
async function setRace(server, settings) {
  for (const [name, value] of Object.entries(settings)) await server.ctl('race', name, String(value));
}

/**
 * Runs in the page. It draws only at multiples of `frameMs` on the wall clock, so all screens draw the same moments
 * and no time goes on frames that the film would drop.
 * @param {number} frameMs
 */
function drawInStep(frameMs) {
  const { requestAnimationFrame } = window;
  window.requestAnimationFrame = (draw) =>
    setTimeout(() => requestAnimationFrame(draw), frameMs - (Date.now() % frameMs));
}

/** What a page showed at each frame of the film, as PNGs. @type {(page: Page, startMs: number) => Promise<Buffer[]>} */
async function film(page, startMs) {
  const link = await page.context().newCDPSession(page);
  /** @type {{atMs: number, png: Buffer}[]} */
  const drawn = [];
  link.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
    drawn.push({ atMs: 1000 * (metadata.timestamp ?? 0), png: Buffer.from(data, 'base64') });
    link.send('Page.screencastFrameAck', { sessionId }).catch(() => {}); // the film may have ended
  });
  await link.send('Page.startScreencast', { format: 'png' });
  await sleep(startMs + FILM_MS + FRAME_MS - Date.now());
  await link.detach();
  return Array.from({ length: FILM_MS / FRAME_MS }, (_, index) => {
    const endMs = startMs + (index + 1) * FRAME_MS;
    return (drawn.findLast(({ atMs }) => atMs < endMs) ?? drawn[0]).png;
  });
}

/** The share of its frames that the slowest screen drew. @param {Buffer[][]} films */
const smoothness = (films) => Math.min(...films.map((frames) => new Set(frames).size / frames.length));

/** A busy machine drops frames, so this films until a take is smooth, or keeps the best. @param {Page[]} phones */
async function filmSmoothly(phones) {
  /** @type {Buffer[][][]} */
  const takes = [];
  while (takes.length < MAX_TAKES) {
    const startMs = FRAME_MS * Math.ceil((Date.now() + WARM_UP_MS) / FRAME_MS);
    const take = await Promise.all(phones.map((phone) => film(phone, startMs)));
    if (smoothness(take) >= SMOOTH_SHARE) return take;
    takes.push(take);
  }
  const [best] = takes.sort((a, b) => smoothness(b) - smoothness(a));
  console.error(`The best take has ${Math.round(100 * smoothness(best))}% of its frames. Try a quieter machine.`);
  return best;
}

/** Three phones line up and race. @param {Studio} studio */
export async function race(studio) {
  const server = await studio.server();
  await setRace(server, { track: 5, laps: 10, cars: 5, difficulty: 'easy' });
  /** @type {Page[]} */
  const phones = [];
  for (const name of Object.keys(THUMBS_MS)) {
    const phone = await studio.phone(SCREEN);
    await phone.addInitScript(drawInStep, FRAME_MS);
    await join(phone, server, name);
    phones.push(phone);
  }
  await server.ctl('race', 'open');
  for (const phone of phones) await phone.getByText('Lay phones 1 to 3').waitFor();
  await sleep(SPREADING_MS); // each phone reports its size, and the track is laid again
  savePicture('race-line-up', ...(await Promise.all(phones.map((phone) => shoot(phone)))));

  await server.ctl('race', 'start');
  await Promise.all(Object.values(THUMBS_MS).map((thumb, index) => keepTapping(phones[index], ...thumb)));
  await reaches(server, 'race', PATIENCE_MS);
  await sleep(SPREADING_MS);
  const stills = await Promise.all(phones.map((phone) => shoot(phone)));
  const films = await filmSmoothly(phones);
  await Promise.all(phones.map((phone) => phone.close()));
  saveAnimation('race', films, FRAMES_PER_SECOND);
  savePicture('race', ...stills);
}

/** Two players race on the console's keyboard. @param {Studio} studio */
export async function raceOnConsole(studio) {
  const server = await studio.server();
  await setRace(server, { track: 5, laps: 3, cars: 5, players: 2, difficulty: 'easy' });
  await studio.nativeSpeaker(server, 'Hi-fi');
  await server.ctl('race', 'place', 'Hi-fi', '-20', '50');
  const page = await studio.console(server, 'Race');
  await page.getByRole('button', { name: 'Start', exact: true }).click();
  await reaches(server, 'race', PATIENCE_MS);
  const [downMs, upMs] = THUMBS_MS.Left;
  for (const endMs = Date.now() + SPREADING_MS; Date.now() < endMs; await sleep(upMs))
    await Promise.all(['a', 'l'].map((key) => page.keyboard.press(key, { delay: downMs })));
  savePicture('race-console', await shootWhole(page));
}
