/** @import { Item, Schedule, ScheduleAnswer } from './schedule.js' */
import { button, childrenByName, panel, setAttribute } from '../../../common/web/control/controls.js';
import { icon } from '../../../common/web/control/icons.js';
import { dropDoubleTaps } from '../../../common/web/double_tap.js';
import { element, setText } from '../../../common/web/dom.js';
import { makeMenu } from './menu.js';

const USUAL_PAUSE_S = 60;
const AMOUNTS = {
  repeat: { unit: 'times', most: 10000, rule: 'A song plays from 1 to 10,000 whole times.' },
  pause_s: { unit: 'seconds', most: 86400, rule: 'A pause lasts from 1 to 86,400 seconds.' },
};

/**
 * @param {import('../room.js').Room} room
 * @param {Schedule} schedule
 */
export function makePlaylist(room, schedule) {
  const list = element('ol', { class: 'playlist' });
  const [problem, advice] = [element('p', { class: 'problem', role: 'alert' }), element('small')];

  /** @param {(items: Item[]) => unknown} change of a copy */
  async function edit(change) {
    const items = (schedule.latest?.playlist ?? []).map((item) => ({ ...item }));
    change(items);
    const saved = schedule.changePlaylist(items);
    if (schedule.latest) show(schedule.latest);
    setText(problem, await saved);
  }

  /** @type {(song: string, index: number) => {node: HTMLElement, show: (answer: ScheduleAnswer) => void}} */
  function makeRow(song, index) {
    const key = song ? 'repeat' : 'pause_s';
    const name = `item ${index + 1}`;
    const { unit, most, rule } = AMOUNTS[key];
    const limits = { min: '1', max: String(most), step: song ? '1' : 'any' };
    const amount = element('input', { type: 'number', required: '', 'aria-label': `${unit} of ${name}`, ...limits });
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
    let isTyped = false;
    amount.addEventListener('input', () => (isTyped = true));
    amount.addEventListener('blur', () => (isTyped = false));
    amount.addEventListener('change', () => {
      isTyped = false;
      if (amount.checkValidity()) return void edit((items) => (items[index][key] = amount.valueAsNumber));
      setText(problem, `Not saved. ${rule}`);
      if (schedule.latest) show(schedule.latest);
    });
    const settings = element('span', {}, ...(song ? [arrangement.node] : []), element('label', {}, amount, unit));
    return {
      node: element('li', {}, element('b', {}, song || 'Pause'), settings, element('span', {}, up, down, remove), warning),
      show({ playlist, warnings }) {
        const item = playlist[index];
        const known = room.songs.find(({ title }) => title.toLowerCase() === song.toLowerCase())?.arrangements ?? [];
        const names = new Set(item.arrangement ? [...known, item.arrangement] : known);
        arrangement.show('Whole song', [['Only', ...names]], item.arrangement);
        if (!isTyped) amount.value = String(item[key] ?? 1);
        [up.disabled, down.disabled] = [index === 0, index === playlist.length - 1];
        setText(warning, warnings[index] ? `${warnings[index]}.` : '');
        setAttribute(warning, 'data-state', 'bad');
      },
    };
  }

  const rowsFor = childrenByName(list, makeRow);
  const songs = makeMenu('Add a song', (song) => edit((items) => items.push({ song })));
  const pause = button({}, () => edit((items) => items.push({ pause_s: USUAL_PAUSE_S })), 'Add a pause');

  /** @param {ScheduleAnswer} answer */
  function show(answer) {
    const { playlist } = answer;
    for (const row of rowsFor(playlist.map(({ song }) => song ?? ''))) row.show(answer);
    songs.show('Add a song…', [['Library', ...new Set(room.songs.map(({ title }) => title))]]);
    list.hidden = pause.disabled = !playlist.length;
    setText(
      advice,
      playlist.length
        ? 'It repeats, and starts from its top at each opening. A change lets the current item finish.'
        : 'With no playlist, the song that is chosen on the Stage loops.',
    );
  }

  dropDoubleTaps('.playlist');
  // The ways to add come first, so that a growing list does not move them.
  const content = [element('div', { class: 'inline' }, songs.node, pause), list, problem, advice];
  return { node: panel('Playlist', [], element('div', { class: 'stack' }, ...content)), show };
}

/** @param {Item} item */
const isSong = ({ song }) => Boolean(song);
