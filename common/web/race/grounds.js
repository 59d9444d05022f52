// Paints what lies round the road. It goes by the track's seed alone, so that a tree on a join is on both screens.
/** @import { Game } from './game.js' */
/** @import { Pen } from './paint.js' */
/** @import { Box } from './types.js' */
import { layerColour } from '../colours.js';
import { at, disc } from './paint.js';
import { halfWidth } from './road.js';

export const GRASS = '#173a34';
const MOWN = '#1a413a';
const STRIPE = 44;
const PLOT = 38; // at most one thing stands on each square of this size
const LEAVES = [
  ['#1f5a44', '#2b7553', '#3f9463'],
  ['#1b5450', '#256f63', '#3a8f78'],
  ['#2f5f3a', '#437d43', '#65a050'],
];

/** From 0 up to 1. @param {...number} keys */
function chance(...keys) {
  const mixed = keys.reduce((sum, key) => Math.imul(sum ^ (sum >>> 15) ^ key, 0x9e3779b1), 1);
  return (Math.imul(mixed ^ (mixed >>> 13), 0x85ebca6b) >>> 0) / 2 ** 32;
}

/** @type {(pen: Pen, box: Box) => void} */
function paintGrass(pen, { x, y, width, height }) {
  pen.fillStyle = GRASS;
  pen.fillRect(x, y, width, height);
  pen.fillStyle = MOWN;
  for (let top = Math.floor(y / (2 * STRIPE)) * 2 * STRIPE; top < y + height; top += 2 * STRIPE)
    pen.fillRect(x, top, width, STRIPE);
}

/** @type {(pen: Pen, x: number, y: number, size: number, kind: number) => void} */
function paintTree(pen, x, y, size, kind) {
  const leaves = LEAVES[Math.floor(kind * LEAVES.length)];
  disc(pen, x + size * 0.3, y + size * 0.4, size, '#04100e55');
  leaves.forEach((colour, level) => {
    const [spread, shift] = [size * (0.5 - 0.15 * level), size * 0.13 * level];
    for (let turn = 40 * kind + level, i = 0; i < 5; i++, turn += (2 * Math.PI) / 5)
      disc(pen, x - shift + spread * Math.cos(turn), y - shift + spread * Math.sin(turn), spread * 1.08, colour);
  });
}

/** A few fans, who face the road. @type {(pen: Pen, x: number, y: number, heading: number, kind: number) => void} */
function paintFans(pen, x, y, heading, kind) {
  at(pen, { x, y, heading }, () => {
    for (let i = 0; i < 7; i++) {
      const [along, back] = [(i - 3) * 4.6, (i % 2) * 7 - 3.5];
      disc(pen, along + 1, back + 1.5, 3.4, '#04100e66');
      disc(pen, along, back, 3.3, layerColour(Math.floor(8 * chance(i, kind * 1e6))));
      disc(pen, along, back, 1.6, i % 3 ? '#3a2a2a' : '#f2d3b3');
    }
  });
}

/** @type {(pen: Pen, game: Game, box: Box) => void} */
export function paintGrounds(pen, game, box) {
  const { seed, length } = game.heat;
  const half = halfWidth(game);
  const road = Array.from({ length: Math.ceil(length / 14) }, (_, i) => game.pose(i * 14));
  paintGrass(pen, box);
  for (let column = Math.floor(box.x / PLOT) - 1; (column - 1) * PLOT < box.x + box.width; column++) {
    const nearby = road.filter(({ x }) => Math.abs(x - column * PLOT) < half + 3 * PLOT);
    for (let row = Math.floor(box.y / PLOT) - 1; (row - 1) * PLOT < box.y + box.height; row++) {
      const [roll, kind, ...nudges] = [0, 1, 2, 3].map((key) => chance(seed, column, row, key));
      const [x, y] = [(column + 0.6 * nudges[0]) * PLOT, (row + 0.6 * nudges[1]) * PLOT];
      let [room, heading] = [2 * PLOT, 0];
      for (const pose of nearby) {
        const gap = Math.hypot(pose.x - x, pose.y - y) - half;
        if (gap < room) [room, heading] = [gap, pose.heading];
      }
      const isWood = chance(seed, column >> 2, row >> 2) < 0.5;
      if (room > 19 && room < 32 && roll < 0.4) paintFans(pen, x, y, heading, kind);
      else if (room > 36 && roll < (isWood ? 0.75 : 0.12)) paintTree(pen, x, y, 12 + 9 * nudges[0], kind);
    }
  }
}
