/** @import { Draft } from './draft.js' */
// A song's title, tempo and sections, and the importer's notes on it.
import { button, field, panel, setPressed, toggle } from '../../../common/web/control/controls.js';
import { icon } from '../../../common/web/control/icons.js';
import { element } from '../../../common/web/dom.js';
import { CHOICES } from './draft.js';
import { inPlainWords, plainGuess } from './words.js';

const MAX_SECTIONS = 63; // and a pickup
const USUAL_BARS = 8;
// Other files were skipped for not being audio, or are a stream within a file, and cannot be asked for.
const KEEPABLE = /\.(wav|wave|bwf|w64|rf64|aif[fc]?|caf|flac|og[ga]|opus|mp3|mp4|m4a)( \(channel \d+\))?$/i;

/**
 * @param {Record<string, any>} owner
 * @param {string} key
 * @param {Record<string, string>} attributes
 */
function inputFor(owner, key, attributes) {
  const input = element('input', { value: String(owner[key]), ...attributes });
  input.addEventListener(
    'input',
    () => (owner[key] = typeof owner[key] === 'number' ? input.valueAsNumber : input.value),
  );
  return input;
}

/**
 * @param {Draft} draft
 * @param {() => void} onChange
 */
function makeCuts({ now: { cuts } }, onChange) {
  const list = element('div', { class: 'stack' });
  function draw() {
    const lines = cuts.map((cut, index) => {
      const input = (/** @type {string} */ key, /** @type {string} */ label, more = {}) =>
        inputFor(cut, key, { required: '', 'aria-label': `${label} of section ${index + 1}`, ...more });
      const remove = button(
        { class: 'button square', 'aria-label': `Remove section ${index + 1}` },
        () => change(() => cuts.splice(index, 1)),
        icon('close'),
      );
      remove.disabled = cuts.length < 2;
      const numbers = [
        input('start_bar', 'First bar', { type: 'number' }),
        input('bars', 'Bars', { type: 'number', min: '1' }),
      ];
      return element('div', { class: 'cut' }, input('name', 'Name'), ...numbers, remove);
    });
    const captions = ['Section', 'First bar', 'Bars'].map((text) => element('small', {}, text));
    list.replaceChildren(
      element('div', { class: 'cut' }, ...captions),
      ...lines,
      element(
        'div',
        {},
        button({}, () => change(add), 'Add a section'),
      ),
    );
  }
  function add() {
    const { folder, start_bar: start = 1, bars = USUAL_BARS } = cuts[cuts.length - 1];
    cuts.push({ name: `from bar ${start + bars}`, folder, start_bar: start + bars, bars });
  }
  /** @param {() => unknown} action */
  function change(action) {
    action();
    draw();
    onChange();
  }
  draw();
  return list;
}

/** @param {Draft} draft */
function makeChoices({ now: { choices } }) {
  const selects = Object.entries(CHOICES).map(([key, [label, yes, no]]) => {
    const options = Object.entries({ '': 'As guessed', true: yes, false: no });
    const select = element('select', {}, ...options.map(([value, text]) => element('option', { value }, text)));
    select.value = choices[key];
    select.addEventListener('input', () => (choices[key] = select.value));
    return field(label, select);
  });
  const summary = element('summary', {}, 'Overrule other guesses');
  return element('details', {}, summary, element('div', { class: 'song-choices' }, ...selects));
}

/**
 * @param {Draft} draft
 * @param {() => void} onChange
 * @param {() => void} apply
 */
export function makeSettings(draft, onChange, apply) {
  const { fields, cuts } = draft.now;
  const number = { type: 'number', step: 'any', inputmode: 'decimal' };
  const inputs = [
    field('Title', inputFor(fields, 'title', { required: '' })),
    field('Tempo, BPM', inputFor(fields, 'bpm', { ...number, min: '20', max: '400', placeholder: 'None' })),
    field('Metre', inputFor(fields, 'metre', { pattern: '\\d+/\\d+', placeholder: '4/4' })),
  ];
  if (cuts.length || draft.song.arrangements.length === 1)
    inputs.push(
      field(
        'Bars per section',
        inputFor(fields, 'sections', { type: 'number', min: '1', placeholder: cuts.length ? '' : 'No cuts' }),
      ),
      field('Downbeat, seconds', inputFor(fields, 'downbeat', { ...number, min: '0', placeholder: '0' })),
    );
  const content = element('div', { class: 'stack' }, element('div', { class: 'song-fields' }, ...inputs));
  if (cuts.length) content.append(makeCuts(draft, onChange));
  content.append(makeChoices(draft));
  content.addEventListener('input', onChange);
  const [{ bars }, ...others] = draft.song.arrangements;
  function cut() {
    fields.sections = String(USUAL_BARS * Math.ceil((bars ?? 0) / USUAL_BARS / MAX_SECTIONS));
    onChange();
    apply();
  }
  const mayCut = !others.length && !cuts.length && (bars ?? 0) > USUAL_BARS;
  return panel('Tempo and sections', mayCut ? [button({}, cut, 'Cut into sections')] : [], content);
}

/**
 * @param {Draft} draft
 * @param {() => void} onChange
 */
export function makeNotes({ song, now }, onChange) {
  const skipped = song.skipped.map(({ file, track = file, reason }) => {
    const keep = toggle(
      { class: 'button solo', 'aria-label': `Keep ${file}` },
      (wanted) => {
        now.kept = wanted ? [...now.kept, track] : now.kept.filter((other) => other !== track);
        setPressed(keep, wanted);
        onChange();
      },
      'Keep',
    );
    setPressed(keep, now.kept.includes(track));
    return element(
      'li',
      {},
      element('span', {}, element('b', {}, file), ` ${inPlainWords(reason)}`),
      KEEPABLE.test(file) ? keep : '',
    );
  });
  const unused = (song.unused_edits ?? []).map(({ reason }) => reason);
  const lines = (/** @type {string[]} */ texts) => texts.map((text) => element('li', {}, plainGuess(text)));
  const guesses = lines(song.guesses.filter((guess) => !unused.includes(guess)));
  return Object.entries({ 'Edits that do not fit now': lines(unused), Guesses: guesses, Skipped: skipped })
    .filter(([, items]) => items.length)
    .map(([title, items]) => panel(title, [], element('ul', { class: 'tips notes' }, ...items)));
}
