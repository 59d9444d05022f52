// Everything about one song.
import { element } from '../../../common/web/dom.js';
import { explain } from '../api.js';
import { button, counted, form, guardedButton } from '../controls.js';
import { notify } from '../notice.js';
import { makeAudition } from './audition.js';
import { Draft } from './draft.js';
import { makeGrid } from './grid.js';
import { makeNotes, makeSettings } from './settings.js';
import { loadWaveforms } from './waveforms.js';

/** @param {import('./types.js').SongReport} song */
function factsOf({ bpm, metre, layers, arrangements, gain_db: gainDb, layout }) {
  const tempo = bpm ? `${Number(bpm.toFixed(3))} BPM in ${metre}` : 'No tempo';
  const sizes = [counted(layers.length, 'layer'), counted(arrangements.length, 'arrangement')];
  return [tempo, ...sizes, `gain ${gainDb} dB`, ...(layout ? [] : ['packed, so not editable'])].join(' · ');
}

/**
 * @param {import('./types.js').SongReport} song
 * @param {{choose: () => unknown, edit: (edits: object) => unknown, replace: () => unknown, remove: () => unknown}} actions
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
  const tools = element('div', { class: 'inline' });
  if (song.uploaded) tools.append(button({}, actions.replace, 'Upload a new version'));
  if (Object.keys(song.edits).length) tools.append(guardedButton('Undo all edits', () => actions.edit({})));
  if (song.uploaded) tools.append(guardedButton('Remove from the library', actions.remove));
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
    grid.drawWaves();
  }).catch((error) => closing.signal.aborted || notify(explain(error)));
  return {
    id: song.id,
    node: element(
      'div',
      { class: 'stack sheet' },
      element('header', { class: 'panel' }, title, choose),
      audition.node,
      editor,
      tools,
    ),
    /** @param {import('../types.js').Session} status */
    update: (status) => void (choose.disabled = status.song_id === song.id),
    tick: () => grid.showHeard(audition.heard()),
    silence: audition.stop,
    close() {
      audition.stop();
      closing.abort();
    },
  };
}
