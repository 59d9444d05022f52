import { button, childrenByName, counted, panel, setAttribute } from '../../../common/web/control/controls.js';
import { element, setText } from '../../../common/web/dom.js';

/**
 * @param {import('../room.js').Room} room
 * @returns {import('../types.js').Part}
 */
export function makeLibrary(room) {
  const list = element('ul', { class: 'choices library' });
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
    return { node: element('li', {}, choice), choice, state, id, title };
  });
  return {
    node: panel('Library', [], list),
    update({ song, song_id: chosen, pending, coming }) {
      for (const { choice, state, id, title } of rowsFor(room.songs.map((each) => each.id))) {
        setAttribute(choice, 'aria-current', id === chosen);
        const isNext = id === chosen && pending && pending.song !== song;
        setText(state, title === coming?.song ? 'Downloading' : isNext ? 'Next' : '');
      }
    },
  };
}
