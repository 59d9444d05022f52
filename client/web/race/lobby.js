// The line-up: this phone's number, its car, and the ways to change either.
/** @import { GuestRace } from '../../../common/web/race/types.js' */
/** @import { Door } from './door.js' */
import { element, setText } from '../../../common/web/dom.js';
import { carBadge } from '../../../common/web/race/results.js';
import { inLaneColour } from '../../../common/web/race/words.js';

/**
 * @param {Door} door
 * @param {{want?: string, move?: number}} wish
 * @param {string} text
 * @param {Record<string, string>} attributes
 */
export function wishButton(door, wish, text, attributes = { class: 'race-minor' }) {
  const made = element('button', attributes, text);
  made.addEventListener('click', () => door.wish(wish));
  return made;
}

export class Lobby {
  #number = element('h1');
  #advice = element('p', { class: 'hint' });
  #car = element('div', { class: 'race-own' });
  #state = element('p', { class: 'race-state', role: 'status' });
  #shownLane = NaN;
  #left;
  #right;
  #drive;
  #watch;

  /** @param {Door} door */
  constructor(door) {
    this.#left = wishButton(door, { move: -1 }, '‹', { class: 'race-move', 'aria-label': 'Move left' });
    this.#right = wishButton(door, { move: 1 }, '›', { class: 'race-move', 'aria-label': 'Move right' });
    this.#drive = wishButton(door, { want: 'drive' }, 'Drive');
    this.#watch = wishButton(door, { want: 'watch' }, 'Just watch');
    this.node = element(
      'section',
      { class: 'race-panel race-lobby', 'aria-label': 'Line-up' },
      element('div', { class: 'race-row' }, this.#left, this.#number, this.#right),
      this.#advice,
      this.#car,
      this.#state,
      element('div', { class: 'race-row' }, this.#drive, this.#watch, wishButton(door, { want: 'leave' }, 'Leave')),
    );
  }

  /** @type {(race: GuestRace, screenCount: number, startsInS: number) => void} */
  show({ phase, you, laps }, screenCount, startsInS) {
    this.node.hidden = phase !== 'lobby';
    if (this.node.hidden) return;
    setText(this.#number, you.screen ? String(you.screen) : '');
    this.#left.hidden = this.#right.hidden = !you.screen || screenCount < 2;
    this.#left.disabled = you.screen === 1;
    this.#right.disabled = you.screen === screenCount;
    const isInRow = you.screen && screenCount > 1;
    const alone = you.screen ? 'The whole track is on this phone.' : 'Your view follows your car.';
    setText(this.#advice, isInRow ? `Lay the phones in a row, 1 to ${screenCount}, so that the marks meet.` : alone);
    this.#drive.hidden = you.drives_next || you.queue > 0;
    this.#watch.hidden = !this.#drive.hidden;
    const waiting = you.queue ? `Number ${you.queue} in the queue` : 'Waiting for the host';
    setText(
      this.#state,
      Number.isNaN(startsInS) ? `${laps} ${laps > 1 ? 'laps' : 'lap'} · ${waiting}` : `Starting in ${startsInS}`,
    );
    if (you.lane !== this.#shownLane) this.#showCar(you.lane);
  }

  /** @param {number} lane from 1 */
  #showCar(lane) {
    this.#shownLane = lane;
    this.#car.hidden = !lane;
    if (!lane) return;
    const words = element('p', {}, element('b', {}, 'Your car'), 'Hold to drive. Let go before the bends.');
    inLaneColour(this.#car, lane - 1).replaceChildren(carBadge(lane - 1), words);
  }
}
