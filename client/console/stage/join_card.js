import { button, openDialog, panel } from '../../../common/web/control/controls.js';
import { recall } from '../../../common/web/control/key.js';
import { element, setText } from '../../../common/web/dom.js';
import { makeCode, shortAddress } from '../invite/code.js';

/** Makes one phone a speaker that has the host's controls too. @param {import('../room.js').Room} room */
function playAlong({ name, status }) {
  const key = `#key=${encodeURIComponent(recall('key'))}`;
  const code = makeCode('QR code to play along as the host');
  code.show(status?.join_url + key);
  const words = 'Scan this with your own phone. It joins as a speaker, with the host’s controls. The code holds your key, so show it to nobody else.';
  const here = element('a', { class: 'button', href: `../s/${name}/${key}` }, 'Play along on this device');
  openDialog('Play along', element('div', { class: 'stack' }, element('p', { class: 'quiet' }, words), code.node, here));
}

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
    node: panel('Join', [button({ 'aria-haspopup': 'dialog' }, () => playAlong(room), 'Use my phone'), more], element('div', { class: 'join-card' }, code.node, lock, address)),
    update({ join_url: url, locked }) {
      lock.hidden = !locked;
      code.show(url);
      setText(address, shortAddress(url));
    },
  };
}
