// Everything about one song.
import { explain } from '../../../common/web/control/api.js';
import { button, counted, form, guardedButton, openDialog } from '../../../common/web/control/controls.js';
import { notify } from '../../../common/web/control/notice.js';
import { element } from '../../../common/web/dom.js';
import { makeAudition } from './audition.js';
import { Draft } from './draft.js';
import { makeExtras } from './extras.js';
import { makeGrid } from './grid.js';
import { makeNotes, makeSettings } from './settings.js';
import { loadWaveforms } from './waveforms.js';

/** @param {import('./types.js').SongReport} song */
function factsOf({ artist, bpm, metre, layers, arrangements, gain_db: gainDb, layout }) {
  const tempo = bpm ? `${Number(bpm.toFixed(3))} BPM in ${metre}` : 'No tempo';
  const sizes = [counted(layers.length, 'layer'), counted(arrangements.length, 'arrangement')];
  const facts = [artist, tempo, ...sizes, `gain\u00a0${gainDb}\u00a0dB`, !layout && 'packed, so not editable'];
  return facts.filter(Boolean).join(' · ');
}

/**
 * @typedef {Record<'choose' | 'replace' | 'remove' | 'undo' | 'accept' | 'apply', () => unknown> &
 *           {edit: (edits: object) => unknown, onDraft: (draft: Draft) => void}} Actions
 */

/**
 * What the host has yet to decide about the song.
 * @param {import('./types.js').SongReport} song
 * @param {Actions} actions
 */
function makeQuestions(song, actions) {
  const ask = (/** @type {string} */ text, /** @type {Record<string, () => unknown>} */ answers) => {
    const buttons = Object.entries(answers).map(([label, action]) => button({}, action, label));
    return element('div', { class: 'panel question' }, element('span', {}, text), ...buttons);
  };
  const answer = (/** @type {boolean} */ songs) => () => actions.edit({ ...song.edits, songs });
  const questions = [];
  if (song.may_be_songs)
    questions.push(
      ask('Do these files play together?', { 'Stems of one song': answer(false), 'Separate songs': answer(true) }),
    );
  if (song.has_earlier_upload)
    questions.push(
      ask('The earlier version stays, so that you can undo, until you accept this one.', { Accept: actions.accept }),
    );
  if (song.has_old_layout)
    questions.push(
      ask('Its layers are as an earlier Tutti laid them out. New guesses replace all edits, and may move layers.', {
        'Use the new guesses': () => actions.edit({}),
      }),
    );
  return questions;
}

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
 * @param {Draft} draft
 * @param {Actions} actions
 */
export function makeSheet(draft, actions) {
  const { song } = draft;
  const audition = makeAudition(song, () => draft.now.rows);
  const closing = new AbortController();
  /** @type {number[][][]} */
  const peaks = [];
  const choose = button({ class: 'button primary' }, actions.choose, 'Play in the room');
  const title = element('div', {}, element('h2', {}, song.title), element('p', { class: 'quiet' }, factsOf(song)));
  const discard = button({}, () => (grid = showDraft(new Draft(song))), 'Discard');
  const pending = element(
    'div',
    { class: 'panel pending' },
    element('span', {}, 'Changes not applied'),
    discard,
    element('button', { class: 'button primary' }, 'Apply'),
  );
  const manage = button({ 'aria-haspopup': 'dialog' }, () => openManager(song, actions), 'Manage');
  manage.hidden = !song.uploaded && !Object.keys(song.edits).length;
  const editor = form('stack', actions.apply);
  const undo = button({}, actions.undo, song.undoes === 'upload' ? 'Undo the upload' : 'Undo');
  undo.hidden = !song.undoes;

  /** @param {Draft} shown */
  function showDraft(shown) {
    draft = shown;
    function onChange() {
      pending.hidden = !draft.isChanged;
      actions.onDraft(draft);
    }
    const made = makeGrid(draft, peaks, audition.play, onChange);
    editor.replaceChildren(
      made.node,
      ...(song.layout ? [makeSettings(draft, onChange, () => editor.requestSubmit())] : []),
      ...makeExtras(song),
      ...makeNotes(draft, onChange),
      pending,
    );
    return made;
  }

  let grid = showDraft(draft);
  loadWaveforms(song, closing.signal, (layer, stems) => {
    peaks[layer] = stems;
    grid.drawWaves(layer);
  }).catch((error) => closing.signal.aborted || notify(explain(error)));
  return {
    song,
    node: element(
      'div',
      { class: 'stack song-sheet' },
      element('header', { class: 'panel' }, title, undo, manage, choose),
      ...makeQuestions(song, actions),
      audition.node,
      editor,
    ),
    /** @param {import('../types.js').Session} status */
    update: (status) => void (choose.hidden = status.song_id === song.id && status.playing),
    tick: () => grid.showHeard(audition.heard()),
    silence: audition.stop,
    close() {
      audition.stop();
      closing.abort();
    },
  };
}
