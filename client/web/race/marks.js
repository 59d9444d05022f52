// Marks on top of a phone's part of the track.
/** @import { Car, Game } from '../../../common/web/race/game.js' */
/** @import { Picture } from '../../../common/web/race/picture.js' */
import { layerColour } from '../../../common/web/colours.js';
import { at, disc, polygon } from '../../../common/web/race/paint.js';
import { laneColour } from '../../../common/web/race/words.js';

const INK = '#15111d';
const MARK = 26;

/** Each join has two shapes in a colour of its own, half on either screen.
 * @type {(picture: Picture, game: Game) => void} */
export function drawEdgeMarks({ pen }, game) {
  const { screen, screenCount } = game.heat;
  for (const join of [screen, screen + 1].filter((each) => each > 0 && each < screenCount)) {
    const [left, { x, height }] = [game.screenBox(join - 1), game.screenBox(join)];
    const y = 0.33 * Math.min(left.height, height);
    for (const [size, colour] of /** @type {const} */ ([
      [MARK + 4, INK],
      [MARK, layerColour(join + 2)],
    ])) {
      const reach = 1.25 * size;
      disc(pen, x, -y, size, colour);
      polygon(pen, colour, [x - reach, y], [x, y - reach], [x + reach, y], [x, y + reach]);
    }
  }
}

/**
 * Points to the driver's car: from the edge while it is on another screen, and on the grid from beside it.
 * @type {(picture: Picture, lane: number, moment: {cars: Car[], beats: number}, nowMs: number) => void}
 */
export function drawPointer({ pen, seen }, lane, { cars, beats }, nowMs) {
  const car = cars[lane];
  const x = Math.min(Math.max(car.x, seen.x + 2), seen.x + seen.width - 2);
  const isAway = Math.abs(x - car.x) > 16;
  if (!isAway && beats > 0) return;
  const back = 28 + 4 * Math.sin(nowMs / 110);
  const pose = isAway
    ? { x, y: car.y, heading: x < car.x ? 0 : Math.PI }
    : { x: car.x - back * Math.cos(car.heading), y: car.y - back * Math.sin(car.heading), heading: car.heading };
  at(pen, pose, () => {
    polygon(pen, INK, [4, 0], [-21, -17], [-15, 0], [-21, 17]);
    polygon(pen, laneColour(lane), [0, 0], [-17, -12], [-12, 0], [-17, 12]);
  });
}
