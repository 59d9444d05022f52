import { element, setText } from '../../../common/web/dom.js';
import { isLoopback } from '../../../common/web/loopback.js';
import { isRoom, spellCode } from '../../../common/web/room_code.js';
import { makeCode, shortAddress } from '../invite/code.js';

/** @type {import('../types.js').View} */
export const inviteView = {
  id: 'invite',
  label: 'Invite',
  icon: 'invite',
  make(room) {
    const code = makeCode('QR code to join');
    const [words, digits] = [element('p', { class: 'quiet' }), element('b', { class: 'digits' })];
    const lock = element('p', { class: 'banner' }, 'Locked: new guests cannot join. Unlock it under Guests.');
    return {
      node: element('section', { class: 'welcome panel', 'aria-label': 'Invite' }, lock, code.node, words, digits),
      update({ join_url: serversGuess, locked }) {
        const url = isLoopback() ? serversGuess : new URL(`../s/${room.name}/`, location.href).href;
        lock.hidden = !locked;
        digits.hidden = !isRoom(room.name);
        code.show(url);
        setText(digits, spellCode(room.name));
        setText(words, digits.hidden ? `Scan it, or open ${shortAddress(url)}` : `Scan it, or open ${shortAddress(new URL('../../', url).href)} and type`);
      },
    };
  },
};
