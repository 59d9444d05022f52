import { button, panel } from '../../../common/web/control/controls.js';
import { dropDoubleTaps, ignoreSecondTap } from '../../../common/web/double_tap.js';
import { element, setText } from '../../../common/web/dom.js';
import { makeUndo } from '../exhibit/edits.js';
import { describeFileTrouble } from '../exhibit/file.js';
import { makeAttention } from './attention.js';
import { makeEditor } from './editor.js';
import { makeMap } from './map.js';
import { makeSoundEditor } from './sounds/editor.js';
import { makeSoundList } from './sounds/list.js';
import { makeOverlay } from './sounds/overlay.js';
import { Sounds } from './sounds/state.js';
import { condition, Plan } from './state.js';
import { makeSpares, makeUnplaced } from './tray.js';
import { makeWalk } from './walk.js';

/** @param {Plan} plan */
function summarise({ spots }) {
  const words = spots.map((spot) => condition(spot).word.toLowerCase());
  return [...new Set(words)].map((word) => `${words.filter((each) => each === word).length}\u00a0${word}`).join(' · ');
}

/** @type {(plan: Plan, sounds: Sounds) => string} */
function advise({ spots, chosen }, sounds) {
  if (sounds.chosen) return 'Press for a position, or drag to draw a path.';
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
    const sounds = new Sounds(room, plan, draw);
    const overlay = makeOverlay(sounds, chooseSound);
    const map = makeMap(plan, overlay);
    const soundEditor = makeSoundEditor(plan, sounds, overlay.focusPoint);
    const polls = [plan.poll, sounds.places.poll];
    const walk = makeWalk(room, plan, map.reveal);
    const side = [
      makeEditor(room, plan),
      soundEditor,
      makeAttention(room, plan),
      makeUnplaced(room, plan, map),
      makeSpares(room, plan),
      makeSoundList(plan, sounds, chooseSound),
    ];
    const [summary, advice] = [element('span', { class: 'quiet tally' }), element('small', { class: 'advice' })];
    const trouble = element('p', { class: 'banner', role: 'alert' });
    const unpinned = element(
      'div',
      { class: 'banner offer' },
      element('p', {}, 'A speaker that has no layers on this plan, such as a guest’s phone, is given some when it joins.'),
      button({}, () => room.ask('PATCH', '', { mode: 'pinned' }), 'Pin the layers'),
    );
    const undo = makeUndo(room.exhibit.edits, () => polls.forEach((poll) => poll.now()));
    const floor = panel('Floor plan', [summary, undo.node, ...map.tools], map.node, advice, walk.node);
    const columns = element(
      'div',
      { class: 'columns' },
      element('div', {}, floor),
      element('div', {}, ...side.map((part) => part.node)),
    );
    let isShown = false;
    dropDoubleTaps('.plan .tray, .plan .chips, .plan .swap');

    /** @param {string} name */
    function chooseSound(name) {
      sounds.choose(name);
      ignoreSecondTap(columns);
      soundEditor.focus();
      for (const node of [soundEditor.node, floor, map.node]) node.scrollIntoView({ block: 'nearest' });
    }

    function draw() {
      if (plan.chosen && sounds.chosen) return sounds.choose();
      columns.hidden = plan.path !== room.path;
      setText(trouble, describeFileTrouble(room.exhibit.config));
      unpinned.hidden = columns.hidden || room.status?.mode === 'pinned' || !plan.spots.length;
      setText(summary, summarise(plan));
      setText(advice, advise(plan, sounds));
      for (const part of [map, walk, undo, ...side]) part.show();
      walk.node.hidden ||= Boolean(sounds.chosen);
    }

    return {
      node: element('div', { class: 'plan stack' }, trouble, unpinned, columns),
      update() {
        if (!isShown) for (const poll of polls) poll.now();
        isShown = true;
        draw();
      },
      leave() {
        isShown = false;
        for (const poll of polls) poll.stop();
        walk.stop();
        sounds.choose();
      },
      keys: { ...walk.keys, escape: () => sounds.choose(), delete: soundEditor.removePoint },
    };
  },
};
