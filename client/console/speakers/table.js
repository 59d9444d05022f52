/** @import { Speaker } from '../types.js' */
import { setAttribute, watchHold } from '../../../common/web/control/controls.js';
import { element } from '../../../common/web/dom.js';
import { makeRow } from './row.js';

const COLUMNS = ['Seat', 'Name', 'Layers', 'State', 'Round trip', 'Sync error', 'Underruns', 'Actions'];
const SPARE_ROWS = 6; // beyond each edge of the window, for scrolling and for the Tab key
const STILL_AFTER_RELEASE_MS = 250; // the click comes after the finger has lifted

/** A table of which only the rows near the window exist. @param {import('../room.js').Room} room */
export function makeTable(room) {
  const headers = COLUMNS.map((title) => element('div', { role: 'columnheader', class: 'caption' }, title));
  const body = element('div', { role: 'rowgroup', class: 'rows' });
  const node = element(
    'div',
    { role: 'table', 'aria-label': 'Speakers' },
    element('div', { role: 'row', class: 'speaker titles' }, ...headers),
    body,
  );
  /** @type {Map<string, ReturnType<typeof makeRow>>} */
  const rows = new Map();
  /** @type {Speaker[]} */
  let listed = [];
  let stillUntilMs = 0;

  function visibleRange() {
    const { top, height } = body.getBoundingClientRect();
    const rowHeight = height / listed.length;
    return [Math.floor(-top / rowHeight) - SPARE_ROWS, Math.ceil((innerHeight - top) / rowHeight) + SPARE_ROWS];
  }

  /** @param {boolean} hasNews if not, rows that exist are up to date */
  function draw(hasNews) {
    if (!node.offsetParent) return;
    const [first, last] = visibleRange();
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    const songLayers = room.status?.mix.map(({ layer }) => layer) ?? [];
    const wanted = new Map();
    listed.forEach(({ id }, index) => {
      if ((index >= first && index <= last) || rows.get(id)?.node.contains(focused)) wanted.set(id, index);
    });
    for (const [id, row] of rows) if (!wanted.has(id) && rows.delete(id)) row.node.remove();
    let next = body.firstChild;
    for (const [id, index] of wanted) {
      const row = rows.get(id) ?? makeRow(room, id);
      if (hasNews || !rows.has(id)) row.show(room.roster.byId.get(id) ?? listed[index], songLayers);
      rows.set(id, row);
      row.node.style.setProperty('--index', index);
      setAttribute(row.node, 'aria-rowindex', index + 2);
      if (row.node === next) next = next.nextSibling;
      else body.insertBefore(row.node, next);
    }
    if (focused !== document.activeElement && focused.isConnected) focused.focus({ preventScroll: true });
  }

  watchHold(body, (held) => (stillUntilMs = held ? Infinity : performance.now() + STILL_AFTER_RELEASE_MS));
  for (const type of ['scroll', 'resize']) addEventListener(type, () => draw(false), { passive: true });
  return {
    node,
    /** Under a finger the rows keep their places, and only their figures change. @param {Speaker[]} speakers */
    show(speakers) {
      if (performance.now() >= stillUntilMs) listed = speakers;
      node.hidden = !listed.length;
      body.style.setProperty('--rows', String(listed.length));
      setAttribute(node, 'aria-rowcount', listed.length + 1);
      draw(true);
    },
  };
}
