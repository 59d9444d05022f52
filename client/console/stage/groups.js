import { panel } from '../../../common/web/control/controls.js';
import { makeGroups } from '../../../common/web/control/groups.js';

/** @type {(room: import('../room.js').Room) => import('../types.js').Part} */
export function makeGroupMixer(room) {
  const faders = makeGroups((change) => room.ask('PATCH', '/groups', change));
  const node = panel('Groups', [], faders.node);
  return {
    node,
    update({ groups }) {
      node.hidden = !groups.length;
      faders.show(groups);
    },
  };
}
