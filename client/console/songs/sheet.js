// Everything about one song.
import { explain } from '../../../common/web/control/api.js';
import { button, counted, form, guardedButton, openDialog } from '../../../common/web/control/controls.js';
import { notify } from '../../../common/web/control/notice.js';
import { element } from '../../../common/web/dom.js';
import { makeAudition } from './audition.js';
import { Draft } from './draft.js';
import { makeGrid } from './grid.js';
import { makeNotes, makeSettings } from './settings.js';
import { loadWaveforms } from './waveforms.js';

/** @param {import('./types.js').SongReport} song */
function factsOf({ bpm, metre, layers, arrangements, gain_db: gainDb, layout }) {
  const tempo = bpm ? `${Number(bpm.toFixed(3))} BPM in ${metre}` : 'No tempo';
  const sizes = [counted(layers.length, 'layer'), counted(arrangements.length, 'arrangement')];
  return [tempo, ...sizes, `gain\u00a0${gainDb}\u00a0dB`, ...(layout ? [] : ['packed, so not editable'])].join(' · ');
}

/** @typedef {Record<'choose' | 'replace' | 'remove', () => unknown> & {edit: (edits: object) => unknown}} Actions */

/**
 * @param {import('./types.js').SongReport} song
 * @param {Actions} actions
 */
function openManager({ title, uploaded, edits }, actions) {
  const closeAnd = (/** @type {() => unknown} */ action) => () => {
    dialog.close();
    action();
  };
  const tools = element('div', { class: 'stack' });
  if (uploaded) tools.append(button({}, closeAnd(actions.replace), 'Upload a new version'));
  const undo = () => actions.edit({});
  if (Object.keys(edits).length) tools.append(guardedButton('Undo all edits', closeAnd(undo)));
  if (uploaded) tools.append(guardedButton('Remove from the library', closeAnd(actions.remove)));
  const dialog = openDialog(title, tools);
}

/**
 * @param {import('./types.js').SongReport} song
 * @param {Actions} actions
 */
export function makeSheet(song, actions) {
  const audition = makeAudition(song);
  const closing = new AbortController();
  /** @type {number[][][]} */
  const peaks = [];
  const choose = button({ class: 'button primary' }, actions.choose, 'Play in the room');
  const title = element('div', {}, element('h2', {}, song.title), element('p', { class: 'quiet' }, factsOf(song)));
  const discard = button({}, () => (grid = startDraft()), 'Discard');
  const pending = element(
    'div',
    { class: 'panel pending' },
    element('span', {}, 'Changes not applied'),
    discard,
    element('button', { class: 'button primary' }, 'Apply'),
  );
  const manage = button({ 'aria-haspopup': 'dialog' }, () => openManager(song, actions), 'Manage');
  manage.hidden = !song.uploaded && !Object.keys(song.edits).length;
  const editor = form('stack', () => actions.edit(draft.edits));
  let draft = new Draft(song);

  function startDraft() {
    draft = new Draft(song);
    const onChange = () => void (pending.hidden = !draft.isChanged);
    const made = makeGrid(draft, peaks, audition.play, onChange);
    editor.replaceChildren(
      made.node,
      ...(song.layout ? [makeSettings(draft, onChange)] : []),
      ...makeNotes(draft, onChange),
      pending,
    );
    return made;
  }

  let grid = startDraft();
  loadWaveforms(song, closing.signal, (layer, stems) => {
    peaks[layer] = stems;
    grid.drawWaves(layer);
  }).catch((error) => closing.signal.aborted || notify(explain(error)));
  return {
    id: song.id,
    node: element(
      'div',
      { class: 'stack song-sheet' },
      element('header', { class: 'panel' }, title, manage, choose),
      audition.node,
      editor,
    ),
    /** @param {import('../types.js').Session} status */
    update: (status) => void (choose.hidden = status.song_id === song.id),
    tick: () => grid.showHeard(audition.heard()),
    silence: audition.stop,
    close() {
      audition.stop();
      closing.abort();
    },
  };
}
