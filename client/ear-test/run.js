// One run of the test: eight searches, each timed from its first alarm to the right pick.
import { SPACING_DEG, SPHERES, shuffledSpheres, signed } from './ring.js';

const ALARM_EVERY_MS = 720;
const REST_MS = 750; // untimed: lets the last alarm and the reward die away

export class Run {
  /** @type {import('./log.js').Search[]} */
  searches = [];
  /** @type {import('./log.js').Search | null} the one under way */
  search = null;
  #order = shuffledSpheres();
  #sound;
  #alarmAtMs;
  #searchFromMs = 0;

  /**
   * @param {import('./sound.js').Sound} sound
   * @param {number} nowMs
   */
  constructor(sound, nowMs) {
    this.#sound = sound;
    this.#alarmAtMs = nowMs + REST_MS;
  }

  get finished() {
    return this.searches.length === SPHERES;
  }

  get lit() {
    return this.#order.slice(0, this.searches.length);
  }

  get #sounding() {
    return this.#order[this.searches.length];
  }

  /**
   * @param {number} nowMs
   * @param {number} headingDeg
   */
  tick(nowMs, headingDeg) {
    const bearingDeg = this.#sounding * SPACING_DEG;
    if (this.search) this.search.seconds = (nowMs - this.#searchFromMs) / 1000;
    if (this.finished || nowMs < this.#alarmAtMs) return;
    if (!this.search) {
      this.search = { azimuthDeg: Math.round(signed(bearingDeg - headingDeg)), seconds: 0, misses: 0 };
      this.#searchFromMs = nowMs;
    }
    this.#sound.alarm(bearingDeg);
    this.#alarmAtMs = nowMs + ALARM_EVERY_MS;
  }

  /**
   * Whether it was the right one; null if the pick does not count, as between searches or of a lit sphere.
   * @param {number} sphere
   * @param {number} nowMs
   */
  pick(sphere, nowMs) {
    if (!this.search || this.lit.includes(sphere)) return null;
    if (sphere !== this.#sounding) {
      this.search.misses++;
      return false;
    }
    this.searches.push({ ...this.search, seconds: (nowMs - this.#searchFromMs) / 1000 });
    this.search = null;
    this.#alarmAtMs = nowMs + REST_MS;
    this.#sound.reward(this.finished);
    return true;
  }
}
