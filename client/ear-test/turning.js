// Keyboard, mouse and touch: where the player faces, and what they pick.
import { SPACING_DEG, nearestSphere } from './ring.js';

const EASE_MS = 60;
const TAP_PIXELS = 8;
/** @type {Record<string, number>} */
const KEY_TURNS = { ArrowLeft: -1, KeyA: -1, ArrowRight: 1, KeyD: 1 };

export class Turning {
  headingDeg = 0;
  #wantedDeg = 0;
  #easedAtMs = 0;
  /** @type {{pointer: number, fromX: number, fromDeg: number, moved: boolean} | null} */
  #drag = null;

  /**
   * @param {import('./view.js').View} view
   * @param {(sphere: number) => void} pick
   * @param {() => boolean} isRunning while the timer runs, the keys work wherever the focus is
   */
  constructor(view, pick, isRunning) {
    const { canvas } = view;
    addEventListener('keydown', (event) => {
      const turn = KEY_TURNS[event.code];
      if (event.target !== canvas && (!isRunning() || (!turn && event.target instanceof HTMLButtonElement))) return;
      if (event.altKey || event.ctrlKey || event.metaKey || !(turn || [' ', 'Enter'].includes(event.key))) return;
      event.preventDefault();
      if (turn) this.#step(turn);
      else if (!event.repeat) pick(nearestSphere(this.#wantedDeg));
    });
    canvas.addEventListener('pointerdown', (event) => {
      if (event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      this.#drag = { pointer: event.pointerId, fromX: event.clientX, fromDeg: this.#wantedDeg, moved: false };
    });
    canvas.addEventListener('pointermove', ({ pointerId, clientX }) => {
      const drag = this.#drag;
      if (drag?.pointer !== pointerId) return;
      drag.moved ||= Math.abs(clientX - drag.fromX) > TAP_PIXELS;
      if (drag.moved) this.headingDeg = this.#wantedDeg = drag.fromDeg - (clientX - drag.fromX) / view.pixelsPerDeg;
    });
    canvas.addEventListener('pointerup', ({ pointerId, offsetX, offsetY }) => {
      if (this.#drag?.pointer !== pointerId) return;
      const sphere = this.#drag.moved ? null : view.sphereAt(offsetX, offsetY, this.headingDeg);
      this.#drag = null;
      if (sphere !== null) pick(sphere);
    });
    canvas.addEventListener('pointercancel', () => (this.#drag = null));
  }

  reset() {
    this.headingDeg = this.#wantedDeg = 0;
  }

  /** @param {number} nowMs */
  tick(nowMs) {
    this.headingDeg += (this.#wantedDeg - this.headingDeg) * (1 - Math.exp((this.#easedAtMs - nowMs) / EASE_MS));
    this.#easedAtMs = nowMs;
  }

  /** To the next sphere on that side, past one that is all but faced. @param {number} turn */
  #step(turn) {
    this.#wantedDeg = Math.round(this.#wantedDeg / SPACING_DEG + 0.6 * turn) * SPACING_DEG;
  }
}
