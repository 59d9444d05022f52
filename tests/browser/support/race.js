import { until, watchErrors } from './browser.js';
import { muffleVideo, tapToJoin } from './phone.js';

const PHONE = { viewport: { width: 390, height: 750 }, hasTouch: true, isMobile: true };

export const raceOf = async (server) => JSON.parse(await server.ctl('race', '--json'));

export const reaches = (server, phase, limitMs = undefined) =>
  until(`the race is at ${phase}`, () => raceOf(server).then((race) => race.phase === phase && race), limitMs);

/**
 * Runs in the page. Keeps what the race's core gives to be drawn in `seen`, with the true time of each frame, and
 * the time since the latest snapshot.
 */
function watchCars() {
  const CAR_WORDS = 20;
  const { instantiate } = WebAssembly;
  const { requestAnimationFrame } = window;
  let [frameMs, takenMs] = [0, 0];
  window.seen = [];
  window.requestAnimationFrame = (draw) => requestAnimationFrame((nowMs) => draw((frameMs = nowMs)));
  WebAssembly.instantiate = async (...source) => {
    const made = await instantiate(...source);
    const exports = made.instance?.exports;
    if (!exports?.race_cars) return made;
    const race_take = (...values) => exports.race_take(...values) && (takenMs = performance.now());
    function race_cars(frame) {
      const address = exports.race_cars(frame);
      const words = new Float32Array(exports.memory.buffer, address, 8 * CAR_WORDS);
      const cars = [0, 1, 2, 3].map((lane) => [...words.subarray(lane * CAR_WORDS, lane * CAR_WORDS + 6)]);
      window.seen.push({ ms: performance.timeOrigin + frameMs, silentMs: performance.now() - takenMs, cars });
      return address;
    }
    return { instance: { exports: { ...exports, race_cars, race_take } } };
  };
}

/** A phone that has joined under a name. Its `errors` are the page's. */
export async function joinPhone(browser, server, name, options = PHONE, script = watchCars) {
  const page = await browser.newPage(options);
  page.errors = watchErrors(page);
  await page.addInitScript(muffleVideo);
  await page.addInitScript(script);
  const seat = (await server.status()).speakers.length + 1;
  await page.goto(server.url);
  await tapToJoin(page);
  await page.waitForSelector('#playing:visible');
  await server.ctl('rename', String(seat), name);
  return page;
}

/** Has a finger go down and up on the track by itself. */
export async function keepTapping(page, downMs, upMs) {
  await page.evaluate(
    (lengthsMs) => {
      const act = (step) => {
        const event = new PointerEvent(step % 2 ? 'pointerup' : 'pointerdown', { bubbles: true });
        document.querySelector('.race-picture').dispatchEvent(event);
        setTimeout(act, lengthsMs[step % 2], step + 1);
      };
      act(0);
    },
    [downMs, upMs],
  );
}

/** For each frame that `one` drew of a car, how far from there `other` had it at that moment, in track units. */
export function gapsBetween(one, other, lane) {
  let index = 0;
  return one.flatMap((frame) => {
    while (index + 2 < other.length && other[index + 1].ms < frame.ms) index++;
    const [before, after] = [other[index], other[index + 1]];
    const share = (frame.ms - before.ms) / (after.ms - before.ms);
    if (!(share >= 0 && share <= 1) || after.ms - before.ms > 55) return [];
    const [x, y, , velocityX, velocityY] = frame.cars[lane];
    const [otherX, otherY] = [0, 1].map(
      (axis) => (1 - share) * before.cars[lane][axis] + share * after.cars[lane][axis],
    );
    return { ms: frame.ms, units: Math.hypot(x - otherX, y - otherY), speed: Math.hypot(velocityX, velocityY) };
  });
}

export const percentile = (values, share) => [...values].sort((a, b) => a - b)[Math.round(share * (values.length - 1))];

export const median = (values) => percentile(values, 0.5);
