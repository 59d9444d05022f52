/** @import { Draft } from './draft.js' */
// A song's title, tempo and sections, and the importer's notes on it.
import { button, field, panel, setPressed, toggle } from '../../../common/web/control/controls.js';
import { icon } from '../../../common/web/control/icons.js';
import { element } from '../../../common/web/dom.js';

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

/**
 * @param {Draft} draft
 * @param {() => void} onChange
 */
export function makeSettings(draft, onChange) {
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
  content.addEventListener('input', onChange);
  return panel('Tempo and sections', [], content);
}

/**
 * @param {Draft} draft
 * @param {() => void} onChange
 */
export function makeNotes({ song, now }, onChange) {
  const skipped = song.skipped.map(({ file, reason }) => {
    const keep = toggle(
      { class: 'button solo', 'aria-label': `Keep ${file}` },
      (wanted) => {
        now.kept = wanted ? [...now.kept, file] : now.kept.filter((other) => other !== file);
        setPressed(keep, wanted);
        onChange();
      },
      'Keep',
    );
    return element(
      'li',
      {},
      element('span', {}, element('b', {}, file), ` ${reason}`),
      KEEPABLE.test(file) ? keep : '',
    );
  });
  // What follows the semicolon is for those who edit song.json.
  const guesses = song.guesses.map((guess) =>
    element(
      'li',
      {},
      guess.replace(/; (set|list) .*/, '').replace(/^the(re)? /, (word) => `T${word.slice(1)}`),
    ),
  );
  return Object.entries({ Guesses: guesses, Skipped: skipped })
    .filter(([, items]) => items.length)
    .map(([title, items]) => panel(title, [], element('ul', { class: 'tips notes' }, ...items)));
}
