/** @import { Item, Schedule, ScheduleAnswer } from './schedule.js' */
import { button, childrenByName, panel } from '../../../common/web/control/controls.js';
import { dropDoubleTaps } from '../../../common/web/double_tap.js';
import { element, setText } from '../../../common/web/dom.js';
import { makeChance } from './chance.js';
import { makeItem } from './item.js';
import { makeMenu } from './menu.js';

const USUAL_PAUSE_S = 60;

/** @param {ScheduleAnswer} answer */
function advise({ playlist, shuffle }) {
  if (!playlist.length) return 'With no playlist, the song that is chosen on the Stage loops.';
  const order = shuffle
    ? 'The songs play in rounds, each in a new random order. A song with a weight of 3 comes three times in a round.'
    : 'It repeats, and starts from its top at each opening.';
  return `${order} A change lets the current item finish.`;
}

/**
 * @param {import('../room.js').Room} room
 * @param {Schedule} schedule
 */
export function makePlaylist(room, schedule) {
  const list = element('ol', { class: 'playlist' });
  const [problem, advice] = [element('p', { class: 'problem', role: 'alert' }), element('small')];
  const tell = (/** @type {string} */ text) => setText(problem, text);
  const titles = () => schedule.latest?.playlist.map(({ song }) => song ?? '') ?? [];

  /** @param {(items: Item[]) => unknown} change of a copy */
  async function edit(change) {
    const items = (schedule.latest?.playlist ?? []).map((item) => ({ ...item }));
    change(items);
    const saved = schedule.changePlaylist(items);
    if (schedule.latest) show(schedule.latest);
    tell(await saved);
  }

  const rowsFor = childrenByName(list, (song, index) => {
    // A row that makes way for a new list loses the focus, and must not save what was typed to another item.
    const madeFor = JSON.stringify(titles());
    const item = () => (madeFor === JSON.stringify(titles()) ? schedule.latest?.playlist[index] : undefined);
    return makeItem(room, song, index, { item, edit, tell });
  });
  const songs = makeMenu('Add a song', (song) => edit((items) => items.push({ song })));
  const pause = button({}, () => edit((items) => items.push({ pause_s: USUAL_PAUSE_S })), 'Add a pause');
  const chance = makeChance(schedule, tell);

  /** @param {ScheduleAnswer} answer */
  function show(answer) {
    for (const row of rowsFor(titles())) row.show(answer);
    songs.show('Add a song…', [['Library', ...new Set(room.songs.map(({ title }) => title))]]);
    list.hidden = pause.disabled = !answer.playlist.length;
    chance.show(answer);
    setText(advice, advise(answer));
  }

  dropDoubleTaps('.playlist');
  // The list comes last of the controls, so that it moves none as it grows.
  const content = [chance.node, element('div', { class: 'inline' }, songs.node, pause), list, problem, advice];
  return { node: panel('Playlist', [], element('div', { class: 'stack' }, ...content)), show };
}
