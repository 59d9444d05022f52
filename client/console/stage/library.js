import { button, childrenByName, counted, panel, setAttribute } from '../../../common/web/control/controls.js';
import { icon } from '../../../common/web/control/icons.js';
import { element, setText } from '../../../common/web/dom.js';

const QUEUE_LIMIT = 256;

/**
 * @param {import('../room.js').Room} room
 * @returns {import('../types.js').Part}
 */
export function makeLibrary(room) {
  const list = element('ul', { class: 'choices library' });
  /** A double tap counts once. @type {(ids: () => string[]) => (event: MouseEvent) => unknown} */
  const enqueue = (ids) => (event) => event.detail < 2 && room.ask('POST', '/queue', { song: ids() });
  const addAll = button({}, enqueue(() => room.songs.map(({ id }) => id).slice(0, QUEUE_LIMIT)), 'Queue all');
  const rowsFor = childrenByName(list, (id, index) => {
    const { title, artist, bpm, layers, arrangements } = room.songs[index];
    const facts = [counted(layers.length, 'layer'), counted(arrangements.length, 'arrangement')];
    if (bpm) facts.unshift(`${Math.round(bpm)} BPM`);
    if (artist) facts.splice(0, facts.length, artist);
    const state = element('span', { class: 'badge' });
    const choice = button(
      { class: 'choice' },
      () => id !== room.status?.song_id && room.ask('POST', '/song', { song: id }),
      element('b', {}, title, state),
      element('small', {}, facts.join(' · ')),
    );
    const add = button({ class: 'button square', 'aria-label': `Queue ${title}` }, enqueue(() => [id]), icon('plus'));
    return { node: element('li', {}, choice, add), add, choice, state, id, title };
  });
  return {
    node: panel('Library', [addAll], list),
    update({ song, song_id: chosen, pending, coming, queue }) {
      addAll.hidden = !queue.is_in_force || room.songs.length < 2;
      for (const { add, choice, state, id, title } of rowsFor(room.songs.map((each) => each.id))) {
        setAttribute(choice, 'aria-current', id === chosen);
        add.hidden = !queue.is_in_force;
        const isNext = id === chosen && pending && pending.song !== song;
        setText(state, title === coming?.song ? 'Downloading' : isNext ? 'Next' : '');
      }
    },
  };
}
