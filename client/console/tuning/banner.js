// Says in every view that a microphone is listening, and stops it.
import { call } from '../../../common/web/control/api.js';
import { button } from '../../../common/web/control/controls.js';
import { icon } from '../../../common/web/control/icons.js';
import { element, setText } from '../../../common/web/dom.js';

/** @param {import('../room.js').Room} room */
export function makeListeningBanner(room) {
  function stop() {
    const path = `${room.listening.path || room.path}/tuning`;
    room.listening.close();
    // Without its microphone the server does no more in any case.
    call('DELETE', path).catch(() => {});
    call('PATCH', path, { keep: false }).catch(() => {});
  }

  const words = element('p');
  const node = element(
    'div',
    { id: 'listening', class: 'banner offer listening', role: 'status', hidden: '' },
    icon('microphone'),
    words,
    button({}, stop, 'Stop listening'),
  );
  return {
    node,
    update() {
      const which = room.listening.path ? 'This device’s microphone' : 'A microphone on another device';
      node.hidden = !room.listening.path && !room.status?.listening;
      setText(words, `${which} is listening. Its sound is not stored or sent.`);
    },
  };
}
