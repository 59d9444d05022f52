import { call, explain } from '../../../common/web/control/api.js';
import {
  button,
  childrenByName,
  counted,
  openDialog,
  panel,
  setAttribute,
} from '../../../common/web/control/controls.js';
import { notify } from '../../../common/web/control/notice.js';
import { element } from '../../../common/web/dom.js';
import { makeChanges } from './changes.js';
import { droppedFrom, pickedFrom } from './picked.js';
import { makeSheet } from './sheet.js';

/**
 * Buttons for files and for a folder, on a place to drop either.
 * @param {(picked: import('./picked.js').Picked) => unknown} onPick
 */
function makePicker(onPick) {
  const kinds = Object.entries({ 'Files or zip': 'multiple', Folder: 'webkitdirectory' }).flatMap(([label, mode]) => {
    const input = element('input', { type: 'file', hidden: '', [mode]: '' });
    input.addEventListener('change', () => {
      onPick(pickedFrom(input));
      input.value = '';
    });
    return [button({}, () => input.click(), label), input];
  });
  const words = [
    element('b', {}, 'Drop stems here'),
    element('small', {}, 'A folder or zip, straight from your software'),
  ];
  const zone = element('div', { class: 'drop' }, ...words, element('div', { class: 'inline' }, ...kinds));
  acceptDrops(zone, zone, onPick);
  return zone;
}

/**
 * @param {HTMLElement} target
 * @param {HTMLElement} lit while something is held over the target
 * @param {(picked: import('./picked.js').Picked) => unknown} onPick
 */
function acceptDrops(target, lit, onPick) {
  for (const type of /** @type {const} */ (['dragover', 'dragleave', 'drop']))
    target.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      event.stopPropagation();
      lit.classList.toggle('held', type === 'dragover');
      if (type === 'drop') droppedFrom(event.dataTransfer).then(onPick, () => notify('Those files cannot be read.'));
    });
}

/** @type {import('../types.js').View} */
export const songsView = {
  id: 'songs',
  label: 'Songs',
  icon: 'songs',
  make(room) {
    const changes = makeChanges(refresh);
    const list = element('ul', { class: 'choices' });
    const holder = element('div');
    const picker = makePicker(changes.upload);
    const library = panel('Songs', [], element('div', { class: 'stack' }, list, picker));
    const node = element('div', { class: 'songs' }, changes.node, library, holder);
    /** @type {ReturnType<typeof makeSheet> | undefined} */
    let sheet;
    let shownId = '';

    const rowsFor = childrenByName(list, (id, index) => {
      const { title, layers } = room.songs[index];
      const choice = button(
        { class: 'choice' },
        () => show(id),
        element('b', {}, title),
        element('small', {}, counted(layers.length, 'layer')),
      );
      return { node: element('li', {}, choice), choice, id };
    });

    function draw() {
      for (const { choice, id } of rowsFor(room.songs.map((each) => each.id)))
        setAttribute(choice, 'aria-current', id === shownId);
      if (room.status) sheet?.update(room.status);
    }

    /** @param {string} id */
    function askForNewVersion(id) {
      const picking = makePicker((picked) => {
        dialog.close();
        changes.upload(picked, id);
      });
      const note = element('p', { class: 'quiet' }, 'It takes the place of this song’s files. Your edits stay.');
      const dialog = openDialog('Upload a new version', element('div', { class: 'stack' }, note, picking));
    }

    /** @param {string} id */
    async function show(id) {
      shownId = id;
      draw();
      const song = await call('GET', `api/songs/${id}`).catch((error) => notify(explain(error)));
      if (!song || id !== shownId) return;
      sheet?.close();
      sheet = makeSheet(song, {
        choose: () => room.ask('POST', '/song', { song: id }),
        edit: (edits) => changes.edit(id, edits),
        replace: () => askForNewVersion(id),
        remove: () =>
          call('DELETE', `api/songs/${id}`)
            .then(() => refresh(''))
            .catch((error) => notify(explain(error))),
      });
      holder.replaceChildren(sheet.node);
      draw();
    }

    /** @param {string} id to show, if the library has it */
    async function refresh(id) {
      await room.listSongs();
      await show(listed(id) ? id : room.songs[0].id);
    }

    const listed = (/** @type {string} */ id) => room.songs.some((each) => each.id === id);
    acceptDrops(node, picker, changes.upload);
    return {
      node,
      update({ song_id: playing }) {
        if (listed(shownId)) return draw();
        show(listed(playing) ? playing : room.songs[0].id);
        changes.resume().catch(() => {}); // the console tells of a server that is away
      },
      tick: () => sheet?.tick(),
      leave: () => sheet?.silence(),
    };
  },
};
