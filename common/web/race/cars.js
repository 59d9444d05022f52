// Draws the cars, and the trails, smoke and tyre marks that they leave.
/** @import { Car } from './game.js' */
/** @import { Pen } from './paint.js' */
import { at, disc, polygon } from './paint.js';
import { laneColour } from './words.js';

const INK = '#15111d';
const BODY = new Path2D(
  'M15 0Q14-1.8 6-2.2L2-2.6Q1-5.2-3-5.2L-7-4.6-12-2V2L-7 4.6-3 5.2Q1 5.2 2 2.6L6 2.2Q14 1.8 15 0Z',
);
const WHEELS = new Path2D('M5.5-7.4h6v3.4h-6zM5.5 4h6v3.4h-6zM-12.5-8h7v4.2h-7zM-12.5 3.8h7v4.2h-7z');
const WINGS = new Path2D('M12.5-6.4h2.2l1.3 6.4-1.3 6.4h-2.2zM-16-6h3.6v12H-16z');
const BODY_WIDTH = 15;
const TRAIL_MS = 230;
const PUFF_MS = 520;
const SMOKING_SLIP = 0.12;

/** Drawn about the origin, heading right, 32 long. @type {(pen: Pen, lane: number) => void} */
export function drawCar(pen, lane) {
  pen.fillStyle = '#09070d';
  pen.fill(WHEELS);
  pen.fillRect(8, -5, 1.2, 10);
  pen.fillStyle = '#f7f2ea';
  pen.fill(WINGS);
  pen.fillStyle = laneColour(lane);
  pen.fill(BODY);
  pen.fillRect(-16, -3.5, 3.6, 7);
  polygon(pen, '#ffffff70', [13, -0.5], [3, -0.9], [3, 0.9], [13, 0.5]);
  polygon(pen, INK, [2.5, -1.6], [-4, -2.5], [-9, 0], [-4, 2.5], [2.5, 1.6]);
  disc(pen, -1.5, 0, 1.7, '#f7f2ea');
}

export class Traffic {
  /** @type {{x: number, y: number, atMs: number}[][]} by lane, newest last */
  #trails = [];
  /** @type {{x: number, y: number, size: number, atMs: number, colour: string}[]} */
  #puffs = [];
  /** @type {Car[]} */
  #cars = [];
  #nowMs = 0;
  #size;

  /** @param {number} laneWidth */
  constructor(laneWidth) {
    this.#size = Math.max(0.8, laneWidth / BODY_WIDTH);
  }

  /** Once a frame. `ground` keeps the tyre marks. @type {(cars: Car[], nowMs: number, ground: Pen) => void} */
  move(cars, nowMs, ground) {
    this.#puffs = this.#puffs.filter(({ atMs }) => nowMs - atMs < PUFF_MS);
    cars.forEach((car, lane) => {
      const { x, y } = car;
      const before = this.#cars[lane] ?? car;
      const trail = (this.#trails[lane] ?? []).filter(({ atMs }) => nowMs - atMs < TRAIL_MS);
      this.#trails[lane] = car.off ? [] : [...trail, { x, y, atMs: nowMs }];
      const slides = car.slip > SMOKING_SLIP && car.slip >= before.slip && car.speed > 0.2;
      if (slides) this.#puff(car, 4, 3 + 8 * car.slip, '#e9e4f0', nowMs);
      if (slides && !car.onBridge && nowMs - this.#nowMs < 60) this.#mark(ground, before, car);
      for (let i = 0; car.off && !before.off && i < 9; i++)
        this.#puff(car, 22, 9, i % 3 ? '#ffc53d' : '#ff7a59', nowMs);
      if (car.off && car.lift > 0.1 && Math.hypot(x - before.x, y - before.y) > 2)
        this.#puff(car, 8, 8, '#b9ad8c', nowMs);
    });
    [this.#cars, this.#nowMs] = [cars, nowMs];
  }

  /** @type {(pen: Pen, above: boolean, ownCars: number) => void} either those above the bridges, or the rest */
  draw(pen, above, ownCars) {
    const lanes = [...this.#cars.keys()].filter(
      (lane) => Boolean(this.#cars[lane].onBridge || this.#cars[lane].off) === above,
    );
    for (const lane of lanes) this.#drawTrail(pen, lane);
    for (const lane of lanes) this.#drawOne(pen, lane, Boolean((ownCars >> lane) & 1));
    if (!above) return;
    for (const { x, y, size, atMs, colour } of this.#puffs) {
      const age = (this.#nowMs - atMs) / PUFF_MS;
      pen.globalAlpha = 0.4 * (1 - age) ** 2;
      disc(pen, x, y, size * (0.6 + age), colour);
    }
    pen.globalAlpha = 1;
  }

  /** @type {(car: Car, spread: number, size: number, colour: string, atMs: number) => void} */
  #puff({ x, y, heading }, spread, size, colour, atMs) {
    const stray = () => spread * (2 * Math.random() - 1);
    const back = 14 * this.#size;
    this.#puffs.push({
      x: x - back * Math.cos(heading) + stray(),
      y: y - back * Math.sin(heading) + stray(),
      size,
      colour,
      atMs,
    });
  }

  /** @type {(pen: Pen, from: Car, to: Car) => void} */
  #mark(pen, from, to) {
    pen.beginPath();
    for (const side of [-6, 6]) {
      const [start, end] = [from, to].map(({ x, y, heading }) => ({
        x: x + this.#size * (-9 * Math.cos(heading) - side * Math.sin(heading)),
        y: y + this.#size * (-9 * Math.sin(heading) + side * Math.cos(heading)),
      }));
      pen.moveTo(start.x, start.y);
      pen.lineTo(end.x, end.y);
    }
    pen.strokeStyle = '#09070d40';
    pen.lineWidth = 2.4 * this.#size;
    pen.stroke();
  }

  /** @type {(pen: Pen, lane: number) => void} */
  #drawTrail(pen, lane) {
    const trail = this.#trails[lane];
    pen.strokeStyle = laneColour(lane);
    for (let i = 1; i < trail.length; i++) {
      const fresh = 1 - (this.#nowMs - trail[i].atMs) / TRAIL_MS;
      pen.globalAlpha = 0.6 * fresh;
      pen.lineWidth = this.#size * (2 + (this.#cars[lane].boosted ? 9 : 5) * fresh);
      pen.beginPath();
      pen.moveTo(trail[i - 1].x, trail[i - 1].y);
      pen.lineTo(trail[i].x, trail[i].y);
      pen.stroke();
    }
    pen.globalAlpha = 1;
  }

  /** @type {(pen: Pen, lane: number, isOwn: boolean) => void} */
  #drawOne(pen, lane, isOwn) {
    const car = this.#cars[lane];
    const size = this.#size * (1 + 0.5 * car.lift);
    if (isOwn) disc(pen, car.x, car.y, 24 * this.#size, `${laneColour(lane)}45`);
    at(pen, { x: car.x + 1.5 + 9 * car.lift, y: car.y + 2.5 + 12 * car.lift, heading: car.heading }, () => {
      pen.scale(this.#size, this.#size * 1.3);
      pen.fillStyle = '#00000066';
      pen.fill(BODY);
    });
    at(pen, car, () => {
      pen.scale(size, size);
      if (car.boosted) {
        const flame = 30 + 10 * Math.random();
        polygon(pen, '#55c2ff', [-15, -4], [-flame, 0], [-15, 4]);
        polygon(pen, '#ffffff', [-15, -2], [8 - flame, 0], [-15, 2]);
      }
      drawCar(pen, lane);
      if (!car.throttle && car.speed > 0.05) disc(pen, -16, 0, 3, '#ff3b47');
    });
  }
}
