// Paints the road: asphalt, kerbs, slots, the line and the bridges.
/** @import { Game } from './game.js' */
/** @import { Pen } from './paint.js' */
import { at, Sheet, stroke } from './paint.js';
import { laneColour } from './words.js';

const STEP = 6;
const SHOULDER = 5;
const DECK_REACH = 58; // along the road, either side of a crossing
const ASPHALT = '#322d40';
const WHITE = '#f2ede4';

/** @param {Game} game */
export const halfWidth = ({ heat }) => (heat.cars * heat.laneWidth) / 2 + SHOULDER;

/** @type {(game: Game, from: number, length: number, aside?: number) => Path2D} */
function pathAlong(game, from, length, aside = 0) {
  const path = new Path2D();
  const steps = Math.ceil(length / STEP);
  for (let step = 0; step <= steps; step++) {
    const { x, y } = game.pose(from + (length * step) / steps, aside);
    path.lineTo(x, y);
  }
  return path;
}

/** @type {(pen: Pen, game: Game, from: number, length: number) => void} */
function paintSurface(pen, game, from, length) {
  const half = halfWidth(game);
  // The asphalt reaches further than what is under it, or a bridge's ends would show as seams.
  stroke(pen, pathAlong(game, from + 2, length - 4), '#cfc8d9', 2 * half);
  stroke(pen, pathAlong(game, from, length), ASPHALT, 2 * half - 3);
  for (const lane of game.lanes) {
    const slot = pathAlong(game, from - 1, length + 2, game.call.race_lane_aside(lane));
    stroke(pen, slot, `${laneColour(lane)}40`, 3);
    stroke(pen, slot, '#120e19', 1.3);
  }
}

/** @type {(pen: Pen, game: Game) => void} */
function paintLine(pen, game) {
  const half = halfWidth(game) - 1.5;
  const across = 2 * Math.round(half / 6);
  const square = (2 * half) / across;
  at(pen, game.pose(0), () => {
    for (let row = 0; row < 3; row++)
      for (let i = 0; i < across; i++) {
        pen.fillStyle = (row + i) % 2 ? WHITE : '#15111d';
        pen.fillRect(2 + row * square, i * square - half, square, square);
      }
  });
}

/** @type {(pen: Pen, game: Game) => void} */
export function paintRoad(pen, game) {
  const half = halfWidth(game);
  const bends = game.bends();
  const lap = game.heat.length + STEP;
  pen.lineJoin = 'round';
  pen.lineCap = 'round';
  // Gravel lies where cars fly off: outside the tight bends.
  for (const { start, length, radius } of bends.filter((bend) => Math.abs(bend.radius) < 100))
    stroke(pen, pathAlong(game, start + length / 4, length * 0.75, -Math.sign(radius) * (half - 2)), '#6f6850', 30);
  pen.lineCap = 'butt';
  const middle = pathAlong(game, 0, lap);
  for (const spread of [22, 14, 7]) stroke(pen, middle, '#04100e2b', 2 * half + spread);
  for (const { start, length, radius } of bends) {
    const kerbLength = (/** @type {number} */ aside) => length * (1 - aside / radius);
    for (const aside of [-half - 1.5, half + 1.5]) {
      const kerb = pathAlong(game, start, length, aside);
      const stripe = kerbLength(aside) / (2 * Math.max(1, Math.round(kerbLength(aside) / 20)));
      stroke(pen, kerb, WHITE, 6);
      stroke(pen, kerb, '#f0484f', 6, [stripe, stripe]);
    }
  }
  paintSurface(pen, game, 0, lap);
  paintLine(pen, game);
}

/** One for each bridge, to be drawn over the cars below. @type {(game: Game, scale: number) => Sheet[]} */
export function paintDecks(game, scale) {
  const half = halfWidth(game);
  return game.bridges().map((distance) => {
    const { x, y } = game.pose(distance);
    const reach = DECK_REACH + 16;
    const deck = new Sheet({ x: x - reach, y: y - reach, width: 2 * reach, height: 2 * reach }, scale);
    const span = pathAlong(game, distance - half - 6, 2 * half + 12);
    for (const spread of [40, 30, 22, 14]) stroke(deck.pen, span, '#05030a30', 2 * half + spread);
    paintSurface(deck.pen, game, distance - DECK_REACH, 2 * DECK_REACH);
    deck.pen.lineCap = 'round';
    for (const side of [-1, 1]) {
      const rail = pathAlong(game, distance - half - 8, 2 * half + 16, side * (half + 1));
      stroke(deck.pen, rail, '#15111d', 7);
      stroke(deck.pen, rail, '#ffc53d', 4);
    }
    return deck;
  });
}
