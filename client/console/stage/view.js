import { element } from '../../../common/web/dom.js';
import { makeQueue } from '../queue/panel.js';
import { makeGroupMixer } from './groups.js';
import { makeJoinCard } from './join_card.js';
import { makeLibrary } from './library.js';
import { makeMixer } from './mixer.js';
import { makePads } from './pads.js';

/** @type {import('../types.js').View} */
export const stageView = {
  id: 'stage',
  label: 'Stage',
  icon: 'stage',
  make(room) {
    const [pads, mixer, joinCard, library] = [makePads(room), makeMixer(room), makeJoinCard(room), makeLibrary(room)];
    const queue = makeQueue(room);
    const groups = makeGroupMixer(room);
    return {
      node: element(
        'div',
        { class: 'stage columns' },
        element('div', {}, pads.node, mixer.node, groups.node),
        element('div', {}, joinCard.node, library.node),
        element('div', {}, queue.node), // last, so that it moves nothing as it grows
      ),
      update: (status) => [pads, mixer, groups, joinCard, queue, library].forEach((part) => part.update(status)),
      tick: (status) => [pads, queue].forEach((part) => part.tick?.(status)),
      keys: { ...pads.keys, ...queue.keys },
    };
  },
};
