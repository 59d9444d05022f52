// One row of the playlist: a song or a pause.
/** @import { Item, ScheduleAnswer } from './schedule.js' */
import { button, setAttribute } from '../../../common/web/control/controls.js';
import { icon } from '../../../common/web/control/icons.js';
import { element, setText } from '../../../common/web/dom.js';
import { isWholeWithin, isWithin, makeTyped, numberInput } from '../typed.js';
import { makeMenu } from './menu.js';

const [MOST_REPEATS, MOST_WEIGHT, LONGEST_PAUSE_S] = [10000, 100, 86400];

/**
 * @typedef {object} Amount
 * @property {string[]} labels one for each of its inputs
 * @property {(inputs: HTMLElement[]) => (Node | string)[]} words the inputs among the words that go with them
 * @property {string} rule
 * @property {(item: Item) => (string | number)[]} show
 * @property {(texts: string[]) => Item | false} read the keys that change, or false if the texts break the rule
 */

/** @satisfies {Record<string, Amount>} */
const AMOUNTS = {
  repeat: {
    labels: ['times'],
    words: ([input]) => [input, 'times'],
    rule: 'A song plays a whole number of times, from 1 to 10,000.',
    show: ({ repeat = 1 }) => [repeat],
    read: ([text]) => isWholeWithin(text, 1, MOST_REPEATS) && { repeat: Number(text) },
  },
  weight: {
    labels: ['weight'],
    words: ([input]) => ['Weight', input],
    rule: `A weight is a whole number from 1 to ${MOST_WEIGHT}.`,
    show: ({ weight = 1 }) => [weight],
    read: ([text]) => isWholeWithin(text, 1, MOST_WEIGHT) && { weight: Number(text) > 1 ? Number(text) : undefined },
  },
  pause: {
    labels: ['seconds', 'longest time'],
    words: ([least, most]) => [least, 'to', most, 'seconds'],
    rule: 'A pause lasts from 1 to 86,400 seconds. For one of random length, give the shorter time first.',
    show: ({ pause_s: seconds = 0 }) => (Array.isArray(seconds) ? seconds : [seconds, '']),
    read([least, most]) {
      const isGood = isWithin(least, 1, LONGEST_PAUSE_S) && (!most || isWithin(most, Number(least), LONGEST_PAUSE_S));
      return isGood && { pause_s: Number(most) > Number(least) ? [Number(least), Number(most)] : Number(least) };
    },
  },
};

/**
 * @param {import('../room.js').Room} room
 * @param {string} song empty for a pause
 * @param {number} index
 * @param {object} playlist
 * @param {() => Item | undefined} playlist.item the row's, until the list has been rearranged
 * @param {(change: (items: Item[]) => unknown) => Promise<void>} playlist.edit
 * @param {(problem: string) => void} playlist.tell
 */
export function makeItem(room, song, index, { item, edit, tell }) {
  const name = `item ${index + 1}`;

  /** @param {Amount} kind */
  function makeAmount({ labels, words, rule, show, read }) {
    const inputs = labels.map((label, i) => numberInput({ 'aria-label': `${label} of ${name}`, placeholder: i ? 'same' : '' }));
    const typed = makeTyped(inputs, {
      saved() {
        const saved = item();
        return saved && show(saved);
      },
      read,
      save: (change) => edit((items) => Object.assign(items[index], change)),
      refuse: () => tell(`Not saved. ${rule}`),
    });
    return { node: element('span', { class: 'amount' }, ...words(inputs)), show: typed.show };
  }

  const amounts = (song ? [AMOUNTS.repeat, AMOUNTS.weight] : [AMOUNTS.pause]).map(makeAmount);
  const arrangement = makeMenu(`Arrangement of ${name}`, (value) =>
    edit((items) => (items[index].arrangement = value || undefined)),
  );
  /** @type {(label: string, symbol: 'previous' | 'next' | 'close', change: (items: Item[]) => unknown) => HTMLButtonElement} */
  const tool = (label, symbol, change) =>
    button({ class: `button square ${symbol}`, 'aria-label': label, title: label }, () => edit(change), icon(symbol));
  const [up, down, remove] = [
    tool(`Move ${name} up`, 'previous', (items) => items.splice(index - 1, 0, ...items.splice(index, 1))),
    tool(`Move ${name} down`, 'next', (items) => items.splice(index + 1, 0, ...items.splice(index, 1))),
    // Pauses alone are no playlist.
    tool(`Remove ${name}`, 'close', (items) => items.splice(index, 1) && !items.some(isSong) && items.splice(0)),
  ];
  const warning = element('small', { class: 'caution' });
  const settings = element('span', { class: 'settings' }, song ? arrangement.node : '', ...amounts.map(({ node }) => node));
  return {
    node: element('li', {}, element('b', {}, song || 'Pause'), settings, element('span', {}, up, down, remove), warning),
    /** @param {ScheduleAnswer} answer */
    show({ playlist, warnings, shuffle }) {
      const only = playlist[index].arrangement;
      const known = room.songs.find(({ title }) => title.toLowerCase() === song.toLowerCase())?.arrangements ?? [];
      arrangement.show('Whole song', [['Only', ...new Set(only ? [...known, only] : known)]], only);
      for (const amount of amounts) amount.show();
      if (song) amounts[1].node.hidden = !shuffle;
      [up.disabled, down.disabled] = [index === 0, index === playlist.length - 1];
      setText(warning, warnings[index] ? `${warnings[index]}.` : '');
      setAttribute(warning, 'data-state', 'bad');
    },
  };
}

/** @param {Item} item */
const isSong = ({ song }) => Boolean(song);
