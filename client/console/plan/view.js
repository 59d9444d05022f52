import { button, panel } from '../../../common/web/control/controls.js';
import { dropDoubleTaps } from '../../../common/web/double_tap.js';
import { element, setText } from '../../../common/web/dom.js';
import { makeUndo } from '../exhibit/edits.js';
import { describeFileTrouble } from '../exhibit/file.js';
import { makeAttention } from './attention.js';
import { makeEditor } from './editor.js';
import { makeMap } from './map.js';
import { condition, Plan } from './state.js';
import { makeSpares, makeUnplaced } from './tray.js';
import { makeWalk } from './walk.js';

/** @param {Plan} plan */
function summarise({ spots }) {
  const words = spots.map((spot) => condition(spot).word.toLowerCase());
  return [...new Set(words)].map((word) => `${words.filter((each) => each === word).length}\u00a0${word}`).join(' · ');
}

/** @param {Plan} plan */
function advise({ spots, chosen }) {
  if (!spots.length) return 'List the spares, and then place them here.';
  if (chosen && !chosen.output.position) return `Press the floor where ${chosen.name} stands.`;
  return 'Drag a marker to move it. The grid is in metres.';
}

/** @type {import('../types.js').View} */
export const planView = {
  id: 'plan',
  label: 'Plan',
  icon: 'plan',
  make(room) {
    const plan = new Plan(room, draw);
    const map = makeMap(plan);
    const walk = makeWalk(room, plan, map.reveal);
    const side = [
      makeEditor(room, plan),
      makeAttention(room, plan),
      makeUnplaced(room, plan, map),
      makeSpares(room, plan),
    ];
    const [summary, advice] = [element('span', { class: 'quiet tally' }), element('small', { class: 'advice' })];
    const trouble = element('p', { class: 'banner', role: 'alert' });
    const unpinned = element(
      'div',
      { class: 'banner offer' },
      element('p', {}, 'Speakers with no layers of their own, guests’ phones too, get theirs by seat.'),
      button({}, () => room.ask('PATCH', '', { mode: 'pinned' }), 'Pin the layers'),
    );
    const undo = makeUndo(room.exhibit.edits, () => plan.poll.now());
    const floor = panel('Floor plan', [summary, undo.node, ...map.tools], map.node, advice, walk.node);
    const columns = element(
      'div',
      { class: 'columns' },
      element('div', {}, floor),
      element('div', {}, ...side.map((part) => part.node)),
    );
    let isShown = false;
    dropDoubleTaps('.plan .tray, .plan .chips, .plan .swap');

    function draw() {
      columns.hidden = plan.path !== room.path;
      setText(trouble, describeFileTrouble(room.exhibit.config));
      unpinned.hidden = columns.hidden || room.status?.mode === 'pinned' || !plan.spots.length;
      setText(summary, summarise(plan));
      setText(advice, advise(plan));
      for (const part of [map, walk, undo, ...side]) part.show();
    }

    return {
      node: element('div', { class: 'plan stack' }, trouble, unpinned, columns),
      update() {
        if (!isShown) plan.poll.now();
        isShown = true;
        draw();
      },
      leave() {
        isShown = false;
        plan.poll.stop();
        walk.stop();
      },
      keys: walk.keys,
    };
  },
};
