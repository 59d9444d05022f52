import { button, panel } from '../../../common/web/control/controls.js';
import { element, setText } from '../../../common/web/dom.js';
import { makeCode, shortAddress } from '../invite/code.js';

/**
 * The join code, for a guest who is standing by the host.
 * @param {import('../room.js').Room} room
 * @returns {import('../types.js').Part}
 */
export function makeJoinCard(room) {
  const code = makeCode('QR code to join');
  const address = element('p', { class: 'address' });
  const more = element('a', { class: 'button', href: '#invite' }, 'Show big');
  const unlock = button({}, () => room.ask('PATCH', '', { locked: false }), 'Unlock');
  const lock = element('div', { class: 'banner offer' }, element('p', {}, 'Locked: new guests cannot join.'), unlock);
  return {
    node: panel('Join', [more], element('div', { class: 'join-card' }, code.node, lock, address)),
    update({ join_url: url, locked }) {
      lock.hidden = !locked;
      code.show(url);
      setText(address, shortAddress(url));
    },
  };
}
