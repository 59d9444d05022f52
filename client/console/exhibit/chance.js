// The settings of the whole playlist: shuffle, cross-fade and seed.
/** @import { Schedule, ScheduleAnswer } from './schedule.js' */
import { field, setPressed, toggle } from '../../../common/web/control/controls.js';
import { element } from '../../../common/web/dom.js';
import { isWholeWithin, isWithin, makeTyped, numberInput } from '../typed.js';
import { hasWeights } from './schedule.js';

const LONGEST_FADE_S = 120;
const LARGEST_SEED = 999999999;

/**
 * @param {Schedule} schedule
 * @param {(problem: string) => void} tell
 */
export function makeChance(schedule, tell) {
  /** @type {(what: string, body: object) => Promise<void>} */
  const save = async (what, body) => tell(await schedule.change(`the change to ${what}`, body));
  const shuffle = toggle({ class: 'button solo' }, setShuffle, 'Shuffle');
  const [fade, seed] = [numberInput({ placeholder: 'None' }), numberInput({ placeholder: 'Random', step: '1' })];
  const typed = [
    makeTyped([fade], {
      saved: () => schedule.latest && [schedule.latest.cross_fade_s || ''],
      read: ([text]) => isWithin(text, 0, LONGEST_FADE_S) && { cross_fade_s: Number(text) || null },
      save: (body) => save('the cross-fade', body),
      refuse: () => tell(`Not saved. A cross-fade lasts up to ${LONGEST_FADE_S} seconds.`),
    }),
    makeTyped([seed], {
      saved: () => schedule.latest && [schedule.latest.seed ?? ''],
      read: ([text]) => (!text || isWholeWithin(text, 1, LARGEST_SEED)) && { seed: Number(text) || null },
      save: (body) => save('the seed', body),
      refuse: () => tell('Not saved. A seed is a whole number from 1 to 999,999,999, or empty for a random one.'),
    }),
  ];

  /** @param {boolean} on */
  function setShuffle(on) {
    if (on || !hasWeights(schedule.latest?.playlist ?? [])) save('shuffle', { shuffle: on || null });
    else tell('Not saved. Weights work only with shuffle. Set every weight to 1 first.');
  }

  const fadeField = field('Cross-fade in s', fade);
  const advice = element('small', {}, 'The same seed gives the same random choices every time.');
  return {
    node: element('div', { class: 'chance' }, shuffle, fadeField, field('Seed', seed), advice),
    /** A song has random choices of its own, so the seed is there with no playlist too. @param {ScheduleAnswer} answer */
    show({ shuffle: isShuffled, playlist }) {
      setPressed(shuffle, isShuffled);
      shuffle.disabled = fade.disabled = !playlist.length;
      for (const each of typed) each.show();
    },
  };
}
