// The whole track with the screens and speakers round it, or a view of each player's car.
/** @import { Car, Game } from '../../../common/web/race/game.js' */
/** @import { HostRace } from '../../../common/web/race/types.js' */
/** @import { Watcher } from './watcher.js' */
import { watchHold } from '../../../common/web/control/controls.js';
import { element } from '../../../common/web/dom.js';
import { Hud } from '../../../common/web/race/hud.js';
import { disc } from '../../../common/web/race/paint.js';
import { grown, Picture } from '../../../common/web/race/picture.js';
import { laneColour } from '../../../common/web/race/words.js';

/** Far apart, and by position on the keyboard. */
export const PLAYER_KEYS = { KeyA: 'A', KeyL: 'L', KeyV: 'V', ArrowUp: '↑' };

const DOTS_FROM_UNITS = 2.2; // to a pixel
const MARGIN = 0.09; // of the table's height

/** @param {Game} game */
function makePane(game) {
  const [picture, hud] = [new Picture(game), new Hud()];
  return { picture, hud, node: element('div', { class: 'race-pane' }, picture.node, hud.node) };
}

/** @type {(picture: Picture, x: number, y: number, text: string, colour: string) => void} */
function drawLabel({ pen, seen, node }, x, y, text, colour) {
  const pixel = seen.width / node.clientWidth;
  disc(pen, x, y, 14 * pixel, '#15111d');
  disc(pen, x, y, 12 * pixel, colour);
  Object.assign(pen, { fillStyle: '#15111d', textAlign: 'center', textBaseline: 'middle' });
  pen.font = `800 ${14 * pixel}px system-ui`;
  pen.fillText(text, x, y + pixel);
}

/** On a long table or a small map, the cars themselves are too small to follow.
 * @type {(picture: Picture, cars: Car[]) => void} */
function drawDots({ pen, seen, node }, cars) {
  const pixel = seen.width / node.clientWidth;
  if (pixel < DOTS_FROM_UNITS) return;
  for (const { x, y } of cars) disc(pen, x, y, 7 * pixel, '#15111d');
  cars.forEach(({ x, y }, lane) => disc(pen, x, y, 5 * pixel, laneColour(lane)));
}

/** @param {number} index */
export const speakerLetter = (index) => String.fromCharCode('A'.charCodeAt(0) + index);

/**
 * @param {Watcher} watcher
 * @param {(x: number, y: number) => void} onPoint in percent of the table
 */
export function makeCircuit(watcher, onPoint) {
  const { game } = watcher;
  const whole = makePane(game);
  const players = Object.keys(PLAYER_KEYS).map(() => makePane(game));
  const node = element('div', { class: 'race-circuit' }, ...[...players, whole].map((pane) => pane.node));

  /** @type {(index: number, held: boolean) => void} */
  function press(index, held) {
    const lane = watcher.race?.cars.findIndex(({ player }) => player === index + 1) ?? -1;
    if (lane < 0) return;
    if (held && !game.ownLanes.includes(lane)) watcher.takeKeyboardCars();
    game.hold(held ? game.thumbs | (1 << lane) : game.thumbs & ~(1 << lane));
  }

  /** @param {KeyboardEvent} event */
  function takeKey(event) {
    const index = Object.keys(PLAYER_KEYS).indexOf(event.code);
    const isDown = event.type === 'keydown';
    // While anybody drives here, these keys are no fader's or search field's, whichever has the focus.
    const isDriving = watcher.race && players.some((pane) => !pane.node.hidden);
    const isMeantElsewhere = event.ctrlKey || event.metaKey || document.querySelector('dialog[open]');
    if (index < 0 || (isDown && (!isDriving || isMeantElsewhere))) return;
    if (isDown) event.preventDefault();
    press(index, isDown);
  }

  addEventListener('keydown', takeKey);
  addEventListener('keyup', takeKey);
  addEventListener('blur', () => game.hold(0));
  players.forEach((pane, index) => watchHold(pane.node, (held) => press(index, held)));
  whole.node.addEventListener('click', ({ offsetX, offsetY }) => {
    const [{ seen, node: canvas }, table] = [whole.picture, game.tableBox()];
    const pixel = seen.width / canvas.clientWidth;
    onPoint(
      (100 * (seen.x + offsetX * pixel)) / table.width,
      (100 * (seen.y + offsetY * pixel - table.y)) / table.height,
    );
  });

  /** @param {HostRace} race */
  function drawSurroundings({ placed }) {
    const [{ picture }, table] = [whole, game.tableBox()];
    for (let index = 0; index < game.heat.screenCount; index++) {
      const { x, y, width, height } = game.screenBox(index);
      Object.assign(picture.pen, {
        strokeStyle: '#f7f2ea55',
        lineWidth: picture.seen.width / picture.node.clientWidth,
      });
      picture.pen.strokeRect(x, y, width, height);
      drawLabel(picture, x + width / 2, y + height, String(index + 1), '#f7f2ea');
    }
    placed.forEach(({ x, y }, index) =>
      drawLabel(picture, (table.width * x) / 100, table.y + (table.height * y) / 100, speakerLetter(index), '#55c2ff'),
    );
  }

  /** @type {(race: HostRace, nowMs: number) => Car[]} */
  function draw(race, nowMs) {
    const moment = game.look(nowMs);
    const lanes = players.map((_, index) => race.cars.findIndex(({ player }) => player === index + 1));
    players.forEach((pane, index) => (pane.node.hidden = !game.heat.live || lanes[index] < 0));
    node.dataset.players = String(players.filter((pane) => !pane.node.hidden).length);
    lanes.forEach((lane, index) => {
      const { node: pane, picture, hud } = players[index];
      if (pane.hidden || !moment.cars[lane]) return;
      picture.chase(lane, moment.cars, nowMs);
      const control = `${Object.values(PLAYER_KEYS)[index]} `;
      hud.show(race, moment, { lane, held: Boolean((game.thumbs >> lane) & 1), control });
    });
    whole.picture.show(
      grown(game.tableBox(), game.heat.screenCount ? MARGIN * game.heat.height : 0),
      moment.cars,
      nowMs,
    );
    drawSurroundings(race);
    drawDots(whole.picture, moment.cars);
    whole.hud.node.hidden = !game.heat.live || node.dataset.players !== '0';
    if (!whole.hud.node.hidden) whole.hud.show(race, moment, null);
    return moment.cars;
  }

  return { node, draw };
}
