import { element } from '../../../common/web/dom.js';
import { makeQueue } from '../queue/panel.js';
import { makeCuePads } from './cues.js';
import { makeGroupMixer } from './groups.js';
import { makeJoinCard } from './join_card.js';
import { makeLibrary } from './library.js';
import { makeMixer } from './mixer.js';
import { makePads } from './pads.js';
import { makeScenePads } from './scenes.js';

/** @type {import('../types.js').View} */
export const stageView = {
  id: 'stage',
  label: 'Stage',
  icon: 'stage',
  make(room) {
    const [pads, mixer, joinCard, library] = [makePads(room), makeMixer(room), makeJoinCard(room), makeLibrary(room)];
    const queue = makeQueue(room);
    const [groups, cues, scenes] = [makeGroupMixer(room), makeCuePads(room), makeScenePads(room)];
    return {
      node: element(
        'div',
        { class: 'stage columns' },
        element('div', { class: 'performing' }, pads.node, cues.node, scenes.node, mixer.node, groups.node),
        element('div', {}, joinCard.node, library.node),
        element('div', {}, queue.node), // last, so that it moves nothing as it grows
      ),
      update: (status) => [pads, cues, scenes, mixer, groups, joinCard, queue, library].forEach((part) => part.update(status)),
      tick: (status) => [pads, cues, scenes, queue].forEach((part) => part.tick?.(status)),
      leave: cues.leave,
      keys: { ...pads.keys, ...cues.keys, ...queue.keys },
    };
  },
};
