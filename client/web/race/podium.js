// After a heat: who won, the leaderboard, and another go.
/** @import { GuestRace } from '../../../common/web/race/types.js' */
import { element, setText } from '../../../common/web/dom.js';
import { leaderboardTable, podium, resultsTable } from '../../../common/web/race/results.js';
import { ordinal } from '../../../common/web/race/words.js';
import { wishButton } from './lobby.js';

const STILL_DRIVING_MS = 1000; // a thumb that is still tapping must not press a button
const SHOWN_LEADERS = 5;

export class Podium {
  #results = element('div', { class: 'race-results' });
  #shownAtMs = 0;
  #rematch;
  #drive;
  #buttons;

  /** @param {import('./door.js').Door} door */
  constructor(door) {
    this.#rematch = wishButton(door, { want: 'rematch' }, '', { class: 'primary' });
    this.#drive = wishButton(door, { want: 'drive' }, 'Drive the next heat', { class: 'primary' });
    this.#buttons = element('footer', {}, this.#rematch, this.#drive, wishButton(door, { want: 'leave' }, 'Leave'));
    this.node = element('section', { class: 'race-panel race-end', hidden: '' }, this.#results, this.#buttons);
  }

  /** @type {(race: GuestRace, startsInS: number) => void} */
  show({ phase, cars, leaderboard, you }, startsInS) {
    const isNew = this.node.hidden;
    this.node.hidden = phase !== 'podium';
    if (this.node.hidden) return;
    const own = cars[you.lane - 1];
    if (isNew) {
      this.#shownAtMs = performance.now();
      const winner = cars.find(({ position }) => position === 1);
      const title = !own
        ? `${winner?.name} wins`
        : own.position === 1
          ? 'You win!'
          : `You came ${ordinal(own.position)}`;
      this.#results.replaceChildren(element('h1', {}, title), podium(cars), resultsTable('Heat', cars, you.lane));
      if (leaderboard.length) this.#results.append(leaderboardTable(leaderboard.slice(0, SHOWN_LEADERS)));
    }
    this.#buttons.inert = performance.now() - this.#shownAtMs < STILL_DRIVING_MS;
    this.#drive.hidden = you.drives_next || you.queue > 0;
    this.#rematch.hidden = !this.#drive.hidden;
    this.#rematch.disabled = Boolean(own?.wants_rematch);
    const label = this.#rematch.disabled ? 'Ready' : 'Rematch';
    setText(this.#rematch, Number.isNaN(startsInS) ? label : `${label} · ${startsInS}`);
  }
}
