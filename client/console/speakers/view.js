/** @import { Speaker } from '../types.js' */
import { chooser, panel, setPressed, toggle, twoLabels } from '../../../common/web/control/controls.js';
import { icon } from '../../../common/web/control/icons.js';
import { element, setText } from '../../../common/web/dom.js';
import { formatMicroseconds, readiness } from './row.js';
import { makeTable } from './table.js';

/** @type {Record<string, (speaker: Speaker) => boolean>} */
const FILTERS = {
  all: () => true,
  trouble: ({ state, sounding, muted, unsure, twin, underruns, healthy }) =>
    state !== 'ready' || !(sounding || muted) || !healthy || unsure || twin || underruns > 0,
  muted: ({ muted }) => muted,
};

/**
 * @param {Speaker} speaker
 * @param {string} query in lower case
 */
const matches = ({ seat, name, layers }, query) =>
  String(seat) === query || [name, ...layers].some((text) => text.toLowerCase().includes(query));

/** @param {Speaker[]} speakers */
function summarise(speakers) {
  const ready = speakers.filter((speaker) => readiness(speaker)[1] === 'good');
  const errors = ready.flatMap(({ clock }) => clock?.uncertainty_us ?? []).sort((a, b) => a - b);
  const typical = errors.length ? ` · median error ±${formatMicroseconds(errors[errors.length >> 1])}` : '';
  return `${ready.length.toLocaleString('en')} of ${speakers.length.toLocaleString('en')} ready${typical}`;
}

/** @type {import('../types.js').View} */
export const speakersView = {
  id: 'speakers',
  label: 'Speakers',
  icon: 'speakers',
  badge: ({ status }) => status?.speaker_count.toLocaleString('en') ?? '',
  make(room) {
    let filter = 'all';
    const table = makeTable(room);
    const summary = element('span', { class: 'quiet summary' });
    const search = element('input', { type: 'search', 'aria-label': 'Search', placeholder: 'Name, seat or layer' });
    const filters = chooser('Show', { all: 'All', trouble: 'Need attention', muted: 'Muted' }, (chosen) => {
      filter = chosen;
      list();
    });
    const lock = toggle(
      { class: 'button solo', title: 'Keep newcomers out' },
      (locked) => room.ask('PATCH', '', { locked }),
      icon('lock'),
      twoLabels('Lock the room', 'Room locked'),
    );
    const noMatch = element('p', { class: 'empty' }, 'No speaker matches.');
    const invite = element('a', { class: 'button primary', href: '#invite' }, 'Show the join code');
    const nobody = element('div', { class: 'empty' }, element('p', {}, 'Nobody has joined yet.'), invite);

    function list() {
      const speakers = room.roster.inSeatOrder();
      const query = search.value.trim().toLowerCase();
      const shown = speakers.filter((speaker) => FILTERS[filter](speaker) && matches(speaker, query));
      filters.show(filter);
      setText(summary, !room.roster.isWhole ? 'Loading…' : speakers.length ? summarise(speakers) : '');
      nobody.hidden = Boolean(room.status?.speaker_count);
      noMatch.hidden = !room.roster.isWhole || !speakers.length || shown.length > 0;
      table.show(shown);
    }

    search.addEventListener('input', list);
    const tools = element('div', { class: 'finder' }, search, filters.node);
    return {
      node: panel('Speakers', [summary, lock], tools, table.node, noMatch, nobody),
      update({ locked }) {
        setPressed(lock, locked);
        list();
      },
      keys: { '/': () => search.focus() },
    };
  },
};
