// Draws the spheres as the player sees them. It is never told which one is sounding.
import { layerColour } from '../../common/web/colours.js';
import { SPACING_DEG, SPHERES, nearestSphere, radians, signed } from './ring.js';

const FLASH_MS = 600;
const UNLIT = '#6d6188';
const MISS = '#ff4d4d';
const GRID_DEG = 7.5;
const TURN = 2 * Math.PI;

export class View {
  #pen;
  #fieldOfViewDeg;
  #flash = { sphere: -1, right: false, atMs: -Infinity };

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {number} fieldOfViewDeg
   */
  constructor(canvas, fieldOfViewDeg) {
    this.canvas = canvas;
    this.#pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    this.#fieldOfViewDeg = fieldOfViewDeg;
  }

  get pixelsPerDeg() {
    return this.canvas.clientWidth / this.#fieldOfViewDeg;
  }

  /** @param {number} sphere @param {boolean} right @param {number} atMs */
  flash(sphere, right, atMs) {
    this.#flash = { sphere, right, atMs };
  }

  /** @param {number} x @param {number} y @param {number} headingDeg */
  sphereAt(x, y, headingDeg) {
    const sphere = nearestSphere(headingDeg + (x - this.canvas.clientWidth / 2) / this.pixelsPerDeg);
    const place = this.#place(sphere, headingDeg);
    return Math.hypot(x - place.x, y - place.y) < 1.4 * place.radius ? sphere : null;
  }

  /** @param {number} headingDeg @param {number[]} lit @param {number} nowMs */
  draw(headingDeg, lit, nowMs) {
    const { canvas } = this;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.#pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.#pen.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
    this.#drawGround(headingDeg);
    for (let sphere = 0; sphere < SPHERES; sphere++) this.#drawSphere(sphere, headingDeg, lit.includes(sphere), nowMs);
    this.#drawMap(headingDeg, lit);
  }

  /** @param {number} sphere @param {number} headingDeg */
  #place(sphere, headingDeg) {
    const { clientWidth, clientHeight } = this.canvas;
    const x = clientWidth / 2 + signed(sphere * SPACING_DEG - headingDeg) * this.pixelsPerDeg;
    return { x, y: clientHeight / 2, radius: Math.min(10.5 * this.pixelsPerDeg, 0.15 * clientHeight) };
  }

  /** @param {number} x @param {number} y @param {number} radius @param {string | CanvasGradient} fill */
  #disc(x, y, radius, fill) {
    this.#pen.fillStyle = fill;
    this.#pen.beginPath();
    this.#pen.arc(x, y, radius, 0, TURN);
    this.#pen.fill();
  }

  /** @param {number} x @param {number} y @param {number} radius @param {...string} colours from the centre out */
  #shade(x, y, radius, ...colours) {
    const gradient = this.#pen.createRadialGradient(x, y, 0, x, y, radius);
    colours.forEach((colour, i) => gradient.addColorStop(i / (colours.length - 1), colour));
    return gradient;
  }

  /** Stars and a dial on the floor, so that turning shows between the spheres too. @param {number} headingDeg */
  #drawGround(headingDeg) {
    const pen = this.#pen;
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const across = (/** @type {number} */ bearingDeg) => signed(bearingDeg - headingDeg) * this.pixelsPerDeg;
    for (let star = 0; star < 220; star++) {
      const y = ((star * star * 0.7549) % 1) * 0.48 * height;
      this.#disc(width / 2 + across(star * 137.508), y, 0.6 + (star % 3) * 0.35, '#f7f2ea55');
    }
    pen.strokeStyle = '#b79bff24';
    pen.lineWidth = 1;
    pen.beginPath();
    for (let bearingDeg = 0; bearingDeg < 360; bearingDeg += GRID_DEG) {
      pen.moveTo(width / 2 + across(bearingDeg), height / 2);
      pen.lineTo(width / 2 + 2.6 * across(bearingDeg), height);
    }
    for (let ring = 0; ring < 8; ring++) {
      const y = (height / 2) * (1 + (ring / 7.5) ** 2);
      pen.moveTo(0, y);
      pen.lineTo(width, y);
    }
    pen.stroke();
  }

  /** @param {number} sphere @param {number} headingDeg @param {boolean} lit @param {number} nowMs */
  #drawSphere(sphere, headingDeg, lit, nowMs) {
    const pen = this.#pen;
    const { x, y, radius } = this.#place(sphere, headingDeg);
    const progress = sphere === this.#flash.sphere ? (nowMs - this.#flash.atMs) / FLASH_MS : 1;
    const missed = progress < 1 && !this.#flash.right;
    const colour = lit ? layerColour(sphere) : missed ? MISS : UNLIT;
    const cast = lit ? colour : '#000000';

    pen.save();
    pen.transform(1, 0, 0, 0.22, x, y + 1.45 * radius);
    this.#disc(0, 0, 1.5 * radius, this.#shade(0, 0, 1.5 * radius, `${cast}99`, `${cast}00`));
    pen.restore();
    if (lit)
      this.#disc(x, y, 2.4 * radius, this.#shade(x, y, 2.4 * radius, `${colour}cc`, `${colour}33`, `${colour}00`));
    const shades = lit ? ['#ffffff', colour, colour] : ['#cfc6e2', colour, '#332a48', '#1b1526'];
    this.#disc(x, y, radius, this.#shade(x - 0.35 * radius, y - 0.4 * radius, 1.55 * radius, ...shades));

    const faced = sphere === nearestSphere(headingDeg);
    if (progress >= 1 && !faced) return;
    pen.save();
    pen.globalAlpha = progress < 1 ? 1 - progress : 0.55;
    pen.strokeStyle = progress < 1 ? colour : '#f7f2ea';
    pen.lineWidth = progress < 1 ? 5 : 2;
    if (progress >= 1) pen.setLineDash([(radius * 1.25 * TURN) / 8]);
    pen.beginPath();
    pen.arc(x, y, radius * (progress < 1 ? 1.1 + progress : 1.25), TURN / 16, TURN + TURN / 16);
    pen.stroke();
    pen.restore();
  }

  /** The ring from above, with the field of view. @param {number} headingDeg @param {number[]} lit */
  #drawMap(headingDeg, lit) {
    const pen = this.#pen;
    const radius = Math.min(46, this.canvas.clientHeight / 11);
    const [x, y] = [this.canvas.clientWidth / 2, this.canvas.clientHeight - 1.7 * radius];
    const edge = this.#fieldOfViewDeg / 2;
    this.#disc(x, y, 1.35 * radius, '#15111de6');
    pen.fillStyle = '#f7f2ea1f';
    pen.beginPath();
    pen.moveTo(x, y);
    pen.arc(x, y, 1.35 * radius, radians(-90 - edge), radians(edge - 90));
    pen.fill();
    this.#disc(x, y, radius / 10, '#f7f2ea');
    for (let sphere = 0; sphere < SPHERES; sphere++) {
      const azimuth = radians(sphere * SPACING_DEG - headingDeg);
      const colour = lit.includes(sphere) ? layerColour(sphere) : UNLIT;
      this.#disc(x + radius * Math.sin(azimuth), y - radius * Math.cos(azimuth), radius / 7, colour);
    }
  }
}
