// After a heat: who won, the leaderboard, and another go.
/** @import { Entrant, GuestRace } from '../../../common/web/race/types.js' */
import { element, setText } from '../../../common/web/dom.js';
import { leaderboardTable, podium, resultsTable } from '../../../common/web/race/results.js';
import { slot } from '../../../common/web/race/slot.js';
import { ordinal } from '../../../common/web/race/words.js';
import { wishButton } from './lobby.js';

const SHOWN_LEADERS = 5;
const NO_POINTS = 'No points: the computer did most of the driving.';

/** @type {(cars: Entrant[], own?: Entrant) => Node[]} */
function verdict(cars, own) {
  const winners = cars.filter(({ position }) => position === 1).map(({ name }) => name);
  if (!own) return [element('h1', {}, `${winners.join(' and ')} ${winners.length > 1 ? 'win' : 'wins'}`)];
  const place = ordinal(own.position);
  if (!own.points) return [element('h1', {}, `Your car came ${place}`), element('p', { class: 'hint' }, NO_POINTS)];
  return [element('h1', {}, own.position === 1 ? 'You win!' : `You came ${place}`)];
}

/** @param {GuestRace['you']} you */
function nextHeat({ queue, ready, drives_next, lane }) {
  if (queue) return { label: 'You sit this one out', isOpen: false };
  if (ready && drives_next) return { label: 'Ready', isOpen: false };
  return { label: lane ? 'Rematch' : 'Drive next', isOpen: true };
}

export class Podium {
  #steps = slot(element('div', { class: 'race-verdict' }));
  #tables = slot(element('div', { class: 'race-standings' }));
  #state = element('p', { class: 'race-state', role: 'status' });
  #again;

  /** @param {import('./door.js').Door} door */
  constructor(door) {
    this.#again = wishButton(door, { want: 'rematch' }, '', { class: 'primary' });
    this.node = element(
      'section',
      { class: 'race-panel race-end', hidden: '' },
      element('div', { class: 'race-results' }, this.#steps.node, this.#tables.node),
      element('footer', {}, this.#state, this.#again, wishButton(door, { want: 'leave' }, 'Leave')),
    );
  }

  /** @type {(race: GuestRace, startsInS: number) => void} */
  show({ phase, cars, leaderboard, you }, startsInS) {
    this.node.hidden = phase !== 'podium';
    if (this.node.hidden) return;
    const results = [you.lane, cars.map((car) => ({ ...car, wants_rematch: false }))];
    this.#steps.show(results, () => [...verdict(cars, cars[you.lane - 1]), podium(cars)]);
    this.#tables.show([results, leaderboard], () => [
      resultsTable('Heat', cars, you.lane),
      ...(leaderboard.length ? [leaderboardTable(leaderboard.slice(0, SHOWN_LEADERS))] : []),
    ]);
    const { label, isOpen } = nextHeat(you);
    setText(this.#again, label);
    this.#again.disabled = !isOpen;
    const place = you.queue ? `Number ${you.queue} in the queue` : '';
    const start = Number.isNaN(startsInS) ? '' : `Next heat in ${startsInS}`;
    setText(this.#state, [place, start].filter(Boolean).join(' · '));
  }
}
