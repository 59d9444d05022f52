// The podium, a heat's results and the leaderboard.
/** @import { Entrant, Leader } from './types.js' */
import { element } from '../dom.js';
import { drawCar } from './cars.js';
import { penOf } from './paint.js';
import { inLaneColour, lapTime } from './words.js';

/** @param {Entrant[]} cars */
const inOrder = (cars) => [...cars].sort((a, b) => a.position - b.position);

/** A car, nose up. @param {number} lane from 0 */
export function carBadge(lane) {
  const canvas = element('canvas', { class: 'race-badge', width: '120', height: '204', 'aria-hidden': 'true' });
  const pen = penOf(canvas);
  pen.setTransform(0, -6, 6, 0, 60, 102);
  drawCar(pen, lane);
  return canvas;
}

/** @param {Entrant[]} cars */
export function podium(cars) {
  const steps = inOrder(cars)
    .slice(0, 3)
    .map(({ lane, name, position }) =>
      inLaneColour(
        element('li', {}, carBadge(lane - 1), element('span', {}, name), element('b', {}, String(position))),
        lane - 1,
      ),
    );
  return element('ol', { class: 'race-podium', 'aria-label': 'Podium' }, ...steps);
}

/** @type {(label: string, headings: string[], rows: HTMLElement[]) => HTMLElement} */
function table(label, headings, rows) {
  const head = element(
    'tr',
    {},
    element('th', { colspan: '2' }, label),
    ...headings.map((text) => element('th', {}, text)),
  );
  return element('table', { class: 'race-table', 'aria-label': label }, head, ...rows);
}

/** @param {...(string | number)} cells */
const row = (...cells) => element('tr', {}, ...cells.map((cell) => element('td', {}, String(cell))));

/** @type {(label: string, cars: Entrant[], ownLane?: number) => HTMLElement} the lane counts from 1. A position of 0
 * is none yet. */
export function resultsTable(label, cars, ownLane) {
  const rows = inOrder(cars).map(({ lane, name, position, seconds, best_lap_seconds, points }) => {
    const made = row(position || '–', name, lapTime(best_lap_seconds), lapTime(seconds), points ? `+${points}` : '');
    made.className = lane === ownLane ? 'lane own' : 'lane';
    return inLaneColour(made, lane - 1);
  });
  return table(label, ['Best', 'Time', 'Pts'], rows);
}

/** @param {Leader[]} leaders */
export function leaderboardTable(leaders) {
  const rows = leaders.map(({ name, wins, points, pace_percent }, i) =>
    row(i + 1, name, pace_percent ? `${Math.round(pace_percent)}%` : '–', wins, points),
  );
  return table('Leaderboard', ['Pace', 'Wins', 'Pts'], rows);
}
