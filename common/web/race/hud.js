// What lies over a picture in a heat: position, laps, times, the start lights and a word on what just happened.
/** @import { Car } from './game.js' */
/** @import { Race } from './types.js' */
import { element, setText } from '../dom.js';
import { inLaneColour, lapTime, ordinal } from './words.js';

const LIGHTS = 3;
const CALL_MS = 1300;
const BOOST_CALL_MS = 900;

export class Hud {
  #position = element('b', { class: 'race-position' });
  #name = element('span', { class: 'race-name' });
  #lap = element('b');
  #time = element('b');
  #best = element('span');
  #lamps = Array.from({ length: LIGHTS }, () => element('i'));
  #lights = element('div', { class: 'race-lights', 'aria-hidden': 'true' }, ...this.#lamps);
  #call = element('p', { class: 'race-call', role: 'status' });
  #hint = element('span');
  #pedal = element('div', { class: 'race-pedal' }, this.#hint, element('i', { class: 'race-slip' }));
  #boostedAtMs = -Infinity; // a boost is over before it could be read

  node = element(
    'div',
    { class: 'race-hud' },
    element(
      'header',
      {},
      this.#position,
      element('p', {}, this.#name, this.#lap),
      element('p', { class: 'race-times' }, this.#best, this.#time),
    ),
    this.#lights,
    this.#call,
    this.#pedal,
  );

  /**
   * @param {Race} race
   * @param {{cars: Car[], beats: number}} moment
   * @param {{lane: number, held: boolean, control: string} | null} driver null to follow the leader
   */
  show(race, { cars, beats }, driver) {
    const lane =
      driver?.lane ??
      Math.max(
        0,
        cars.findIndex(({ position }) => position === 1),
      );
    const car = cars[lane];
    if (!car) return;
    inLaneColour(this.node, lane);
    setText(this.#position, beats < 0 ? '–' : driver ? ordinal(car.position) : 'Lead');
    this.#position.classList.toggle('leader', !driver);
    setText(this.#name, race.cars[lane]?.name ?? '');
    setText(this.#lap, `Lap ${Math.min(car.laps + 1, race.laps)}/${race.laps}`);
    setText(this.#time, (car.lapMs / 1000).toFixed(car.finishMs ? 2 : 1));
    setText(this.#best, `Best ${lapTime(car.bestLapMs / 1000)}`);

    this.#lights.hidden = beats > 1;
    this.#lamps.forEach((lamp, i) => (lamp.className = beats >= 0 ? 'go' : beats >= i - LIGHTS ? 'on' : ''));

    this.#pedal.hidden = !driver;
    if (!driver) return setText(this.#call, '');
    this.#pedal.classList.toggle('held', driver.held);
    this.#pedal.style.setProperty('--slip', car.slip.toFixed(2));
    const hint =
      beats < 0 ? 'on green, for a boost' : car.computer ? 'to take the car back' : 'to drive, let go to brake';
    setText(this.#hint, car.finishMs ? 'Finished' : `Hold ${driver.control}${hint}`);

    if (car.boosted) this.#boostedAtMs = performance.now();
    setText(this.#call, beats < 0 ? '' : news(car, race.laps, performance.now() - this.#boostedAtMs));
  }
}

/** @type {(car: Car, laps: number, sinceBoostMs: number) => string} */
function news(car, laps, sinceBoostMs) {
  if (car.finishMs) return car.position === 1 && !car.computer ? 'You win!' : `Finished ${ordinal(car.position)}`;
  if (car.off) return 'Too fast!';
  if (car.laps && car.lapMs < CALL_MS) {
    if (car.laps === laps - 1) return 'Last lap!';
    return `${car.laps > 1 && car.lastLapMs === car.bestLapMs ? 'Best lap' : 'Lap'} ${lapTime(car.lastLapMs / 1000)}`;
  }
  if (sinceBoostMs > BOOST_CALL_MS) return '';
  return !car.laps && car.lapMs - sinceBoostMs < CALL_MS ? 'On the beat!' : 'Drift boost!';
}
