// Songs from the host's own phone: adding them, and in a room its quota and removing them.
import { call, explain } from '../../../common/web/control/api.js';
import { button, childrenByName, guardedButton, panel } from '../../../common/web/control/controls.js';
import { notify } from '../../../common/web/control/notice.js';
import { element, setText } from '../../../common/web/dom.js';
import { makeChanges } from '../songs/changes.js';
import { pickedFrom } from '../songs/picked.js';

const megabytes = (/** @type {number} */ bytes) => (bytes / 1e6).toLocaleString('en', { maximumFractionDigits: 1 });

/**
 * @param {import('../room.js').Room} room
 * @returns {import('../types.js').Part}
 */
export function makeOwnSongs(room) {
  const changes = makeChanges(() => room.listSongs());
  const input = element('input', { type: 'file', multiple: '', hidden: '' });
  input.addEventListener('change', () => {
    if (input.files?.length) changes.upload(pickedFrom(input));
    input.value = '';
  });
  const add = button({}, ({ detail }) => detail < 2 && input.click(), 'Add songs');
  const note = element('p', { class: 'quiet' });
  const list = element('ul', { class: 'own-songs' });
  const node = panel('Your songs', [add], input, changes.node, note, list);
  const ownSongs = () => room.songs.filter((song) => room.ownSongIds.includes(song.id));
  const rowsFor = childrenByName(list, (id, index) => {
    const remove = () => call('DELETE', `api/songs/${id}`).catch((error) => notify(explain(error)));
    return { node: element('li', {}, element('span', {}, ownSongs()[index].title), guardedButton('Remove', remove)) };
  });
  let hasResumed = false;
  return {
    node,
    update() {
      const { quota } = room;
      add.hidden = quota?.bytes === 0;
      node.hidden = add.hidden && !room.ownSongIds.length;
      rowsFor(room.ownSongIds);
      setText(
        note,
        quota
          ? `${megabytes(quota.used_bytes)} of ${megabytes(quota.bytes)} MB used. Only this room can play them, and they go when it ends.`
          : 'Songs, stems or a zip. They go into the server’s library.',
      );
      if (!hasResumed && !add.hidden) changes.resume().catch(() => {}); // the frame tells of a server that is away
      hasResumed = true;
    },
  };
}
