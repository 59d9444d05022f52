import { panel } from '../../../common/web/control/controls.js';
import { element, setText } from '../../../common/web/dom.js';
import { makeCode, shortAddress } from '../invite/code.js';

/** The join code, for a guest who is standing by the host. @returns {import('../types.js').Part} */
export function makeJoinCard() {
  const code = makeCode('QR code to join');
  const address = element('p', { class: 'address' });
  const more = element('a', { class: 'button', href: '#invite' }, 'Show big');
  return {
    node: panel('Join', [more], element('div', { class: 'join-card' }, code.node, address)),
    update({ join_url: url }) {
      code.show(url);
      setText(address, shortAddress(url));
    },
  };
}
