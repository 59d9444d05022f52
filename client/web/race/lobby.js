// The line-up: this phone's number, its name and its car, and the ways to change them. Every control keeps its place.
/** @import { GuestRace } from '../../../common/web/race/types.js' */
/** @import { Door } from './door.js' */
import { element, setText } from '../../../common/web/dom.js';
import { carBadge } from '../../../common/web/race/results.js';
import { slot } from '../../../common/web/race/slot.js';
import { inLaneColour } from '../../../common/web/race/words.js';
import { describeSession } from '../session_name.js';
import { wireNameField } from '../speaker_name.js';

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

/** @param {Door} door */
function makeNameField(door) {
  const input = element('input', { type: 'text', autocomplete: 'off', enterkeyhint: 'done' });
  const remark = element('small', { role: 'status' });
  wireNameField(input, remark, door.follower);
  input.onfocus = () => input.select();
  return {
    node: element('label', { class: 'race-guest' }, 'Name', input, remark),
    show() {
      const name = door.follower.state?.speaker.name ?? '';
      if (document.activeElement !== input && input.value !== name) input.value = name;
    },
  };
}

/** @type {(title: string, advice: string) => HTMLElement} */
const caption = (title, advice) => element('p', {}, element('b', {}, title), advice);

export class Lobby {
  #number = element('h1');
  #advice = element('p', { class: 'hint' });
  #car = slot(element('div', { class: 'race-own' }));
  #state = element('p', { class: 'race-state', role: 'status' });
  #name;
  #left;
  #right;
  #drive;
  #watch;

  /** @param {Door} door */
  constructor(door) {
    this.#name = makeNameField(door);
    this.#left = wishButton(door, { move: -1 }, '‹', { class: 'race-move', 'aria-label': 'Move left' });
    this.#right = wishButton(door, { move: 1 }, '›', { class: 'race-move', 'aria-label': 'Move right' });
    this.#drive = wishButton(door, { want: 'drive' }, 'Drive');
    this.#watch = wishButton(door, { want: 'watch' }, 'Just watch');
    this.node = element(
      'section',
      { class: 'race-panel race-lobby', 'aria-label': 'Line-up' },
      element('p', { class: 'session' }, describeSession()),
      element('div', { class: 'race-row' }, this.#left, this.#number, this.#right),
      this.#advice,
      this.#name.node,
      this.#car.node,
      element('div', { class: 'race-choice' }, this.#drive, this.#watch),
      element('div', { class: 'race-row' }, this.#state, wishButton(door, { want: 'leave' }, 'Leave')),
    );
  }

  /** @type {(race: GuestRace, screenCount: number, startsInS: number) => void} */
  show({ phase, you, laps }, screenCount, startsInS) {
    this.node.hidden = phase !== 'lobby';
    if (this.node.hidden) return;
    setText(this.#number, you.screen ? String(you.screen) : '–');
    this.#left.disabled = you.screen <= 1;
    this.#right.disabled = !you.screen || you.screen === screenCount;
    const isInRow = you.screen && screenCount > 1;
    const alone = you.screen ? 'The whole track is on this phone.' : 'Your view follows your car.';
    setText(this.#advice, isInRow ? `Lay phones 1 to ${screenCount} in a row, so that the marks meet.` : alone);
    this.#name.show();
    const wantsCar = you.drives_next || you.queue > 0;
    this.#drive.setAttribute('aria-pressed', String(wantsCar));
    this.#watch.setAttribute('aria-pressed', String(!wantsCar));
    const waiting = `${laps} ${laps > 1 ? 'laps' : 'lap'}. The host starts.`;
    setText(this.#state, Number.isNaN(startsInS) ? waiting : `Starting in ${startsInS}`);
    this.#car.show([you.lane, you.queue], () => this.#describeCar(you));
  }

  /** @param {GuestRace['you']} you */
  #describeCar({ lane, queue }) {
    this.#car.node.style.removeProperty('--lane');
    if (queue) return [caption('In the queue', `You are number ${queue} for a car.`)];
    if (!lane) return [caption('Watching', 'This phone shows its part of the track.')];
    inLaneColour(this.#car.node, lane - 1);
    return [carBadge(lane - 1), caption('Your car', 'Hold to drive. Let go before the bends.')];
  }
}
