// What is wrong on the floor, each with its remedy.
/** @import { Entry, Plan } from './state.js' */
import { button, childrenByName, panel, setAttribute } from '../../../common/web/control/controls.js';
import { element, setText } from '../../../common/web/dom.js';
import { unplayedLayers } from './layers.js';
import { condition, describeProblem } from './state.js';
import { makeSwap, usableSpares } from './swap.js';

const MOST_NAMED = 8;
const CLONE_ADVICE =
  'These boards have the same name, or copies of the same SD card. The server has given them separate identities. Use Identify to see which is which, then list the spare or swap it in. Give each board its own host name, and empty the speaker’s state folder before you copy a card again.';

/** @param {string[]} names */
const named = (names) =>
  names.slice(0, MOST_NAMED).join(', ') + (names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '');

/** @param {Node[]} content */
function makeNote(...content) {
  const heading = element('b');
  const node = element('div', { class: 'trouble', 'data-state': 'wait' }, heading, ...content);
  return {
    node,
    /** Hidden if there are no names. @type {(title: string, names: string[]) => void} */
    show(title, names) {
      node.hidden = !names.length;
      setText(heading, `${title}: ${named(names)}`);
    },
  };
}

/**
 * @param {import('../room.js').Room} room
 * @param {Plan} plan
 */
export function makeAttention(room, plan) {
  const list = element('div', { class: 'stack' });
  const rowsFor = childrenByName(list, (key) => {
    const choose = () => plan.choose(plan.spots.find(({ entry, output }) => entry.key === key && output.problem));
    const [name, text, swap] = [button({ class: 'link' }, choose), element('small'), makeSwap(plan)];
    return { node: element('div', { class: 'trouble' }, name, text, swap.node), name, text, swap };
  });
  const clones = makeNote(element('small', {}, CLONE_ADVICE));
  const silent = makeNote();
  const node = panel('Needs attention', [], element('div', { class: 'stack tray' }, list, clones.node, silent.node));
  return {
    node,
    show() {
      const spares = usableSpares(plan);
      const troubled = plan.entries.filter(({ problem_code: code }) => code && code !== 'all_muted');
      rowsFor(troubled.map(({ key }) => key)).forEach((row, index) => {
        const entry = troubled[index];
        const { word, lamp } = condition({ entry });
        setAttribute(row.node, 'data-state', lamp);
        setText(row.name, `${word}: ${entry.name}`);
        setText(row.text, describeProblem(entry));
        row.swap.show(entry, ['Missing', 'Faulty'].includes(word) ? spares : []);
      });
      list.hidden = !troubled.length;
      const twins = [
        ...plan.entries.filter(({ speaker }) => speaker?.twin),
        ...spares.filter(({ twin, kind }) => twin && kind === 'native'),
      ];
      clones.show(
        'Cloned cards',
        twins.map(({ name }) => name),
      );
      silent.show(
        'Layers with no speaker',
        room.status?.mode === 'pinned' && plan.spots.length ? unplayedLayers(room, plan) : [],
      );
      node.hidden = list.hidden && clones.node.hidden && silent.node.hidden;
    },
  };
}
