// What is not on the floor yet: listed outputs with no position, and spares.
/** @import { Plan, Spot } from './state.js' */
import { button, childrenByName, counted, panel, setAttribute } from '../../../common/web/control/controls.js';
import { icon } from '../../../common/web/control/icons.js';
import { element, setText } from '../../../common/web/dom.js';
import { readiness } from '../speakers/row.js';
import { identify } from './editor.js';
import { freePosition } from './layout.js';
import { condition, isPresent } from './state.js';
import { MOST_SPARES_OFFERED, spareName, usableSpares } from './swap.js';

/**
 * @param {string} verb on its main button
 * @param {{act: () => unknown, chirp: () => unknown, choose?: () => unknown}} on
 */
function makeRow(verb, { act, chirp, choose }) {
  const [name, detail] = [element('b'), element('small', { class: 'lamp' })];
  const title = choose
    ? button({ class: 'choice' }, choose, name, detail)
    : element('div', { class: 'choice' }, name, detail);
  const [find, go] = [
    button({ class: 'button square', title: 'Identify' }, chirp, icon('identify')),
    button({}, act, verb),
  ];
  return {
    node: element('li', {}, title, find, go),
    /** @param {{text: string, note: string, lamp: string, canSound: boolean, isChosen?: boolean}} shown */
    show({ text, note, lamp, canSound, isChosen = false }) {
      setText(name, text);
      setText(detail, note);
      setAttribute(detail, 'data-state', lamp);
      setAttribute(title, 'aria-current', isChosen);
      setAttribute(find, 'aria-label', `Identify ${text}`);
      setAttribute(go, 'aria-label', `${verb} ${text}`);
      find.disabled = !canSound;
    },
  };
}

/**
 * @param {import('../room.js').Room} room
 * @param {Plan} plan
 * @param {ReturnType<typeof import('./map.js').makeMap>} map
 */
export function makeUnplaced(room, plan, map) {
  /** @type {Spot[]} */
  let waiting = [];
  const list = element('ul', { class: 'choices tray' });

  /** @param {Spot} spot */
  async function place(spot) {
    plan.choose(spot);
    const taken = plan.spots.flatMap(({ output }) => (output.position ? [output.position] : []));
    if (await plan.change(spot, { position: freePosition(taken) })) map.focus(spot);
  }

  const rowsFor = childrenByName(list, (_, index) =>
    makeRow('Place', {
      act: () => place(waiting[index]),
      chirp: () => identify(room, waiting[index]),
      choose() {
        plan.choose(waiting[index]);
        map.node.scrollIntoView({ block: 'nearest' });
      },
    }),
  );
  const node = panel('Without a position', [], list);
  return {
    node,
    show() {
      waiting = plan.spots.filter(({ output }) => !output.position);
      node.hidden = !waiting.length;
      rowsFor(waiting.map(({ key }) => key)).forEach((row, index) => {
        const { name, entry } = waiting[index];
        const { word, lamp } = condition(waiting[index]);
        row.show({
          text: name,
          note: word,
          lamp,
          canSound: isPresent(entry),
          isChosen: waiting[index] === plan.chosen,
        });
      });
    },
  };
}

/**
 * @param {import('../room.js').Room} room
 * @param {Plan} plan
 */
export function makeSpares(room, plan) {
  const [list, note] = [element('ul', { class: 'choices tray' }), element('small')];
  const listSpare = (/** @type {string} */ id) => plan.ask('the listing of a spare', 'POST', '', { speaker: id });
  // A visitor's phone would be missing for good once it had gone home.
  const boards = () => usableSpares(plan).filter(({ kind }) => kind === 'native');
  const rowsFor = childrenByName(list, (id) =>
    makeRow('List', {
      act: () => listSpare(id),
      chirp: () => room.ask('POST', `/speakers/${id}/identify`),
    }),
  );

  /** In the order of their names, which is how boards are usually numbered. */
  async function listAll() {
    const { path } = room;
    const byName = new Intl.Collator('en', { numeric: true }).compare;
    all.disabled = true;
    for (const { id } of boards().sort((a, b) => byName(a.name, b.name)))
      if (room.path !== path || !(await listSpare(id))) break;
    all.disabled = false;
  }

  const all = button({ title: 'Every board, and no phone' }, listAll, 'List all');
  return {
    node: panel('Spares', [all], element('div', { class: 'stack' }, list, note)),
    show() {
      const spares = usableSpares(plan);
      const shown = spares.slice(0, MOST_SPARES_OFFERED);
      list.hidden = !shown.length;
      all.hidden = !boards().length || spares.length < 2 || boards().length > shown.length;
      setText(
        note,
        spares.length ? `The first ${shown.length} are shown.` : 'A speaker that is not listed appears here.',
      );
      note.hidden = spares.length > 0 && spares.length === shown.length;
      rowsFor(shown.map(({ id }) => id)).forEach((row, index) => {
        const { kind, channels, twin } = shown[index];
        const device = kind === 'phone' ? 'Phone' : channels ? counted(channels, 'channel') : 'Native';
        const [word, lamp] = twin ? ['Cloned', 'wait'] : readiness(shown[index]);
        row.show({ text: spareName(shown[index]), note: lamp === 'good' ? device : word, lamp, canSound: true });
      });
    },
  };
}
