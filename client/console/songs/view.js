import { call, explain, Refusal } from '../../../common/web/control/api.js';
import {
  button,
  childrenByName,
  counted,
  openDialog,
  panel,
  setAttribute,
} from '../../../common/web/control/controls.js';
import { notify } from '../../../common/web/control/notice.js';
import { element, setText } from '../../../common/web/dom.js';
import { makeChanges } from './changes.js';
import { Draft } from './draft.js';
import { droppedFrom, pickedFrom } from './picked.js';
import { makeSheet } from './sheet.js';

const NOT_FOUND = 404;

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
    element('small', {}, 'A folder or zip of stems, or finished songs'),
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
    const outdated = element('p', { class: 'panel quiet', role: 'status', hidden: '' });
    const node = element('div', { class: 'songs' }, changes.node, library, element('div', {}, outdated, holder));
    /** @type {ReturnType<typeof makeSheet> | undefined} */
    let sheet;
    let shownKey = '';
    /** The list that the sheet was last checked against. @type {typeof room.songs | undefined} */
    let checked;
    /** Those with changes, by their songs' keys. @type {Map<string, Draft>} */
    const drafts = new Map();
    addEventListener('beforeunload', (event) => (drafts.size || changes.isUploading()) && event.preventDefault());

    const rowsFor = childrenByName(list, (_, index) => {
      const { key, title, artist, layers } = room.songs[index];
      const badge = element('span', { class: 'badge' });
      const choice = button(
        { class: 'choice' },
        () => show(key),
        element('b', {}, title, badge),
        element('small', {}, artist ?? counted(layers.length, 'layer')),
      );
      return { node: element('li', {}, choice), choice, badge, key };
    });

    function draw() {
      for (const { choice, badge, key } of rowsFor(room.songs.map((each) => each.id))) {
        setAttribute(choice, 'aria-current', key === shownKey);
        setText(badge, drafts.has(key) ? 'Draft' : '');
      }
      if (!room.status) return;
      const { song, song_id: id } = room.status;
      const hasLater = room.songs.some(({ title }) => title === song);
      outdated.hidden = !song || Boolean(withId(id));
      const what = hasLater ? `an earlier version of ${song}` : `${song}, which has since been renamed or removed`;
      setText(outdated, `The room still has ${what}.`);
      sheet?.update(room.status);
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
    async function playInRoom(id) {
      const isChosen = room.status?.song_id === id || (await room.ask('POST', '/song', { song: id }));
      if (isChosen && !room.status?.playing) await room.ask('POST', '/play');
    }

    /** @param {import('./types.js').SongReport} song */
    function openSheet(song) {
      const { id, key } = song;
      let latest = drafts.get(key)?.movedTo(song) ?? new Draft(song);
      sheet?.close();
      sheet = makeSheet(latest, {
        choose: () => playInRoom(id),
        apply: () => changes.change(id, 'edits', { edits: latest.edits }, () => void drafts.delete(key)),
        edit: (edits) => changes.change(id, 'edits', { edits }),
        undo: () => changes.change(id, 'undo'),
        accept: () => changes.change(id, 'accept'),
        replace: () => askForNewVersion(id),
        remove: () =>
          call('DELETE', `api/songs/${id}`)
            .then(() => refresh(''))
            .catch((error) => notify(explain(error))),
        onDraft(draft) {
          latest = draft;
          if (draft.isChanged) drafts.set(key, draft);
          else drafts.delete(key);
          draw();
        },
      });
      holder.replaceChildren(sheet.node);
    }

    /** Leaves the sheet alone if its song is as it was. @param {string} key */
    async function show(key, anew = false) {
      const id = withKey(key)?.id;
      [shownKey, checked] = [key, room.songs];
      draw();
      try {
        const song = await call('GET', `api/songs/${id}`);
        const isWanted = key === shownKey && id === withKey(key)?.id;
        if (isWanted && (anew || JSON.stringify(song) !== JSON.stringify(sheet?.song))) openSheet(song);
      } catch (error) {
        // A song that has just changed is shown when the library's event comes.
        if (!(error instanceof Refusal && error.status === NOT_FOUND)) notify(explain(error));
      }
      draw();
    }

    /** @param {string} id to show, if the library has it */
    async function refresh(id) {
      await room.listSongs();
      await show((withId(id) ?? room.songs[0]).key, true);
    }

    const withId = (/** @type {string} */ id) => room.songs.find((each) => each.id === id);
    const withKey = (/** @type {string} */ key) => room.songs.find((each) => each.key === key);
    acceptDrops(node, picker, changes.upload);
    return {
      node,
      update({ song_id: playing }) {
        if (checked === room.songs || changes.isChanging() || !room.songs.length) return draw();
        for (const key of drafts.keys()) if (!withKey(key)) drafts.delete(key);
        show((withKey(shownKey) ?? withId(playing) ?? room.songs[0]).key);
        changes.resume().catch(() => {}); // the console tells of a server that is away
      },
      tick: () => sheet?.tick(),
      leave: () => sheet?.silence(),
    };
  },
};
