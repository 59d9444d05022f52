// Where things go on the floor plan's picture. Lengths are in pixels unless their names say metres.
/** @import { Point } from './state.js' */

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

const EMPTY_ROOM_M = [16, 10];
const SMALLEST_ROOM_M = 6;
const GRID_STEPS_M = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000];
const SMALLEST_SQUARE = 24;
const MARGIN_SHARE = 0.05; // of the picture's shorter side
const TICK = 5; // from a marker to its label
const [SMALLEST_MARKER, LARGEST_MARKER] = [22, 32];
const SPREAD_ROUNDS = 40;
const GOLDEN_ANGLE = 2.4;

const LABEL_HEIGHT = 16;

/** @type {(value: number, lowest: number, highest: number) => number} */
export const clamp = (value, lowest, highest) => Math.min(Math.max(value, lowest), highest);

/**
 * The scale and origin at which the room fills a picture. The room ends on half metres, so that it holds still
 * through small moves.
 * @param {Point[]} positionsM
 * @param {Point} size
 * @param {number} share of the picture's width or height to fill
 */
export function fitRoom(positionsM, size, share) {
  const sides = EMPTY_ROOM_M.map((emptyM, axis) => {
    const along = positionsM.length ? positionsM.map((position) => position[axis]) : [1, emptyM - 1];
    const [lowM, highM] = [Math.floor(2 * Math.min(...along)) / 2 - 0.5, Math.ceil(2 * Math.max(...along)) / 2 + 0.5];
    return { middleM: (lowM + highM) / 2, lengthM: Math.max(highM - lowM, SMALLEST_ROOM_M) };
  });
  const perMetre =
    share *
    Math.min(...sides.map(({ lengthM }, axis) => (size[axis] - 2 * MARGIN_SHARE * Math.min(...size)) / lengthM));
  return {
    perMetre,
    origin: /** @type {Point} */ (sides.map(({ middleM }, axis) => size[axis] / 2 - middleM * perMetre)),
    stepM: GRID_STEPS_M.find((stepM) => stepM * perMetre >= SMALLEST_SQUARE) ?? Math.max(...GRID_STEPS_M),
  };
}

/** As large as the typical gap between neighbours allows. @param {Point[]} points */
export function markerSize(points) {
  const gaps = points.map((a, i) =>
    Math.min(...points.map((b, j) => (i === j ? Infinity : Math.hypot(a[0] - b[0], a[1] - b[1])))),
  );
  return Math.round(clamp(gaps.sort((a, b) => a - b)[gaps.length >> 1] ?? Infinity, SMALLEST_MARKER, LARGEST_MARKER));
}

/**
 * Moves markers that would cover each other just far enough apart.
 * @param {Point[]} points
 * @param {number} gap
 * @param {Point} size
 */
export function spread(points, gap, size) {
  const moved = points.map((point) => /** @type {Point} */ ([...point]));
  for (let round = 0, isCrowded = true; isCrowded && round < SPREAD_ROUNDS; round++) {
    isCrowded = false;
    moved.forEach((a, i) => {
      for (let j = 0; j < i; j++) {
        const b = moved[j];
        if (Math.abs(a[0] - b[0]) > gap || Math.abs(a[1] - b[1]) > gap) continue;
        const distance = Math.hypot(a[0] - b[0], a[1] - b[1]);
        if (distance > gap - 0.5) continue;
        const angle = distance ? Math.atan2(a[1] - b[1], a[0] - b[0]) : i * GOLDEN_ANGLE;
        [Math.cos(angle), Math.sin(angle)].forEach((share, axis) => {
          const push = (share * (gap - distance)) / 2;
          a[axis] = clamp(a[axis] + push, gap / 2, size[axis] - gap / 2);
          b[axis] = clamp(b[axis] - push, gap / 2, size[axis] - gap / 2);
        });
        isCrowded = true;
      }
    });
  }
  return moved;
}

/** @type {(a: Box, b: Box) => boolean} */
const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/**
 * A place for each label beside its marker, clear of all else, or undefined where there is none. The first have
 * first choice, and all prefer the side away from the middle, where a ring of speakers has most room.
 * @param {{at: Point, width: number}[]} labels of width 0 where none is wanted
 * @param {number} marker its diameter
 * @param {Point} size
 */
export function placeLabels(labels, marker, size) {
  const solid = 0.8 * marker; // a disc does not fill its box
  /** @type {Box[]} */
  const taken = labels.map(({ at }) => ({ x: at[0] - solid / 2, y: at[1] - solid / 2, width: solid, height: solid }));
  const isFree = (/** @type {Box} */ box) =>
    box.x >= 0 &&
    box.y >= 0 &&
    box.x + box.width <= size[0] &&
    box.y + box.height <= size[1] &&
    !taken.some((other) => overlap(box, other));
  return labels.map(({ at: [x, y], width }) => {
    if (!width) return undefined;
    const [outX, outY] = [x < size[0] / 2 ? -1 : 1, y < size[1] / 2 ? -1 : 1];
    const upright = [
      [0, outY],
      [0, -outY],
    ];
    const level = [
      [outX, 0],
      [-outX, 0],
    ];
    const corners = [
      [outX, outY],
      [-outX, outY],
      [outX, -outY],
      [-outX, -outY],
    ];
    const isNearerSide = Math.abs(x / size[0] - 0.5) > Math.abs(y / size[1] - 0.5);
    const directions = [...(isNearerSide ? [...level, ...upright] : [...upright, ...level]), ...corners];
    const found = [0, marker]
      .flatMap((beyond) =>
        directions.map(([across, down]) => {
          const reach = beyond + (across && down ? solid / 2 + 2 : marker / 2 + TICK);
          const middle = [x + across * (reach + width / 2), y + down * (reach + LABEL_HEIGHT / 2)];
          return { x: middle[0] - width / 2, y: middle[1] - LABEL_HEIGHT / 2, width, height: LABEL_HEIGHT };
        }),
      )
      .find(isFree);
    if (found) taken.push(found);
    return found;
  });
}

/** The first whole metre, in rows from the room's corner, that nothing stands near. @param {Point[]} positionsM */
export function freePosition(positionsM) {
  const [left, top] = [0, 1].map((axis) =>
    positionsM.length ? Math.round(Math.min(...positionsM.map((each) => each[axis]))) : 1,
  );
  const columns = EMPTY_ROOM_M[0] - 2;
  for (let index = 0; ; index++) {
    /** @type {Point} */
    const place = [left + (index % columns), top + Math.floor(index / columns)];
    if (positionsM.every(([x, y]) => Math.hypot(x - place[0], y - place[1]) > 0.6)) return place;
  }
}
