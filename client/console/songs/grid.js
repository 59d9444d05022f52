/** @import { Draft, Row } from './draft.js' */
// The song as waveforms, layers by arrangements, with the controls that rename, order and group its layers.
import { layerColour } from '../../../common/web/colours.js';
import { button, clockTime, counted, panel, setAttribute } from '../../../common/web/control/controls.js';
import { drawing, icon } from '../../../common/web/control/icons.js';
import { element } from '../../../common/web/dom.js';
import { shortSeconds } from './extras.js';
import { outlines } from './waveforms.js';

/** @param {import('./types.js').SongReport['arrangements'][number]} arrangement */
function heading({ name, seconds, bars, tail_seconds: tail }) {
  const length = `${bars ? counted(bars, 'bar') : clockTime(seconds)}${tail ? ' + tail' : ''}`;
  return element('th', { scope: 'col' }, element('b', {}, name), element('small', {}, length));
}

/**
 * @param {Draft} draft
 * @param {number[][][]} peaks by layer and arrangement, as far as they have come
 * @param {(arrangement: number, seconds: number, row: Row) => unknown} onListen
 * @param {() => void} onChange
 */
export function makeGrid(draft, peaks, onListen, onChange) {
  const { arrangements, layout } = draft.song;
  const body = element('tbody');
  /** @type {Set<Row>} */
  const chosen = new Set();
  const chosenRows = () => draft.now.rows.filter((row) => chosen.has(row));
  const group = button({}, () => regroup(() => draft.group(chosenRows())), 'Group');
  const ungroup = button({}, () => regroup(() => chosenRows().forEach((row) => draft.ungroup(row))), 'Ungroup');
  const skip = button({}, () => regroup(() => draft.skip(chosenRows())), 'Skip');
  /** @type {{row: Row, arrangement: number, cell: HTMLElement, path: Element}[]} */
  let cells = [];

  /** @param {() => void} change */
  function regroup(change) {
    change();
    chosen.clear();
    draw();
  }

  function enableTools() {
    group.disabled = chosen.size < 2;
    skip.disabled = !chosen.size || chosen.size === draft.now.rows.length;
    ungroup.disabled = !chosen.size || chosenRows().some((row) => row.files.length < 2);
  }

  /**
   * @param {Row} row
   * @param {number} arrangement
   */
  function makeCell(row, arrangement) {
    const { name, seconds } = arrangements[arrangement];
    const { svg, path } = drawing('wave', '0 -1 1 2');
    svg.setAttribute('preserveAspectRatio', 'none');
    const cell = element(
      'button',
      { type: 'button', class: 'stem', 'aria-label': `Listen to ${name}, by ${row.name}` },
      svg,
    );
    cell.addEventListener('click', (event) => {
      const { left, width } = cell.getBoundingClientRect();
      onListen(arrangement, event.detail ? Math.max(0, (event.clientX - left) / width) * seconds : 0, row);
    });
    if (row.inGroup) cell.title = 'Shown with the rest of its group until you apply';
    cell.classList.toggle('in-group', Boolean(row.inGroup));
    cells.push({ row, arrangement, cell, path });
    return element('td', {}, cell);
  }

  /**
   * @param {Row} row
   * @param {'up' | 'down'} way
   */
  function makeMover(row, way) {
    const [step, label] = [way === 'up' ? -1 : 1, `Move ${row.name} ${way}`];
    const move = () => {
      draft.move(row, step);
      draw();
      [...body.querySelectorAll('button')].find((each) => each.getAttribute('aria-label') === label)?.focus();
    };
    const mover = button({ class: `mover ${way}`, 'aria-label': label }, move, icon('down'));
    mover.disabled = !draft.now.rows[draft.now.rows.indexOf(row) + step];
    return mover;
  }

  /**
   * @param {Row} row
   * @param {number} index
   */
  function makeControls(row, index) {
    const tick = element('input', { type: 'checkbox', 'aria-label': `Choose ${row.name}` });
    tick.checked = chosen.has(row);
    tick.addEventListener('change', () => {
      chosen[tick.checked ? 'add' : 'delete'](row);
      enableTools();
    });
    const name = element('input', { value: row.name, required: '', 'aria-label': `Name of layer ${index + 1}` });
    name.title = row.name;
    name.addEventListener('input', () => {
      row.name = name.title = name.value;
      onChange();
    });
    const files =
      row.files.length > 1 ? [element('small', { title: row.files.join(', ') }, row.files.join(' + '))] : [];
    return [tick, named(row, name, ...files), makeMover(row, 'up'), makeMover(row, 'down')];
  }

  /** @type {(row: Row, ...name: (Node | string)[]) => HTMLElement} */
  function named(row, ...name) {
    const seconds = draft.song.free_seconds[row.shows[0]];
    const title = 'It repeats at its own length, whatever the arrangement does';
    const free = seconds ? element('small', { title }, `${shortSeconds(seconds)} free loop`) : '';
    return element('div', { class: 'named' }, ...name, free);
  }

  /** @param {number} [layer] only where this one shows */
  function drawWaves(layer) {
    for (const row of draft.now.rows) {
      if (layer !== undefined && !row.shows.includes(layer)) continue;
      const drawn = outlines(row.shows.map((each) => peaks[each]).filter(Boolean));
      for (const cell of cells) if (cell.row === row) cell.path.setAttribute('d', drawn[cell.arrangement] ?? '');
    }
  }

  function draw() {
    cells = [];
    const lines = draft.now.rows.map((row, index) => {
      const head = element('div', { class: 'layer' }, ...(layout ? makeControls(row, index) : [named(row, row.name)]));
      const line = element(
        'tr',
        {},
        element('th', { scope: 'row' }, head),
        ...arrangements.map((_, i) => makeCell(row, i)),
      );
      line.style.setProperty('--colour', layerColour(index));
      return line;
    });
    body.replaceChildren(...lines);
    drawWaves();
    enableTools();
    onChange();
  }

  const head = element('thead', {}, element('tr', {}, element('td'), ...arrangements.map(heading)));
  const table = element('table', { class: layout ? 'stems editable' : 'stems' }, head, body);
  table.style.setProperty('--arrangements', String(arrangements.length));
  table.style.setProperty('--letters', String(Math.max(...draft.now.rows.map((row) => row.name.length))));
  draw();
  return {
    node: panel('Layers', layout ? [group, ungroup, skip] : [], element('div', { class: 'sideways' }, table)),
    drawWaves,
    /** @param {{arrangement: number, rows: Row[], share: number} | undefined} heard */
    showHeard(heard) {
      for (const { row, arrangement, cell } of cells) {
        const sounds = heard?.arrangement === arrangement && heard.rows.includes(row);
        setAttribute(cell, 'data-heard', heard ? sounds : '');
        if (sounds) cell.style.setProperty('--played', `${100 * heard.share}%`);
      }
    },
  };
}
