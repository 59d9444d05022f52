import { call } from '../../../common/web/control/api.js';
import { button, childrenByName, setAttribute } from '../../../common/web/control/controls.js';
import { element } from '../../../common/web/dom.js';
import { shortAddress } from './code.js';

const PATIENCE_MS = 30000;

const TIPS = [
  ['Same network', 'Phones must be on the same Wi-Fi as the server, with any VPN off.'],
  ['Android', 'If the Wi-Fi has no internet, choose to stay connected, or turn mobile data off.'],
  ['Guest Wi-Fi', 'It often keeps devices apart. Use another network, a hotspot or a router of your own.'],
  ['Firewall', 'Let the server’s machine accept connections on the port in the address.'],
  ['iPhone', 'Try the server’s name, as in myserver.local, in place of its IP address. Lockdown Mode stops the sound.'],
  ['Hotspot', 'A Raspberry Pi’s own hotspot holds about ten phones.'],
];

/**
 * What to try when nobody arrives. It opens by itself after a while in an empty room.
 * @param {() => void} onChooseAddress
 */
export function makeHelp(onChooseAddress) {
  /** @type {string[]} the server's addresses, its own choice first */
  let roots = [];
  let [chosenRoot, emptySinceMs, hasOpened] = ['', 0, false];
  const list = element('ul', { class: 'choices' });
  const rowsFor = childrenByName(list, (root) => {
    const choose = () => {
      chosenRoot = root;
      onChooseAddress();
    };
    const choice = button({ class: 'choice' }, choose, shortAddress(root));
    return { node: element('li', {}, choice), choice, root };
  });
  const others = element('div', {}, element('p', {}, 'Put another of the server’s addresses in the code:'), list);
  const tips = TIPS.map(([subject, tip]) => element('li', {}, element('b', {}, `${subject}. `), tip));
  const node = element(
    'details',
    { class: 'panel' },
    element('summary', {}, 'Nobody arriving?'),
    others,
    element('ul', { class: 'tips' }, ...tips),
  );

  node.addEventListener('toggle', async () => {
    const server = node.open && (await call('GET', 'api/server').catch(() => undefined));
    if (server) roots = [server.url, ...server.other_urls];
    onChooseAddress();
  });

  return {
    node,
    /** A session's address, moved to the root that the host chose. @param {string} url */
    atChosenAddress: (url) => (roots.includes(chosenRoot) ? url.replace(roots[0], chosenRoot) : url),
    /** @param {import('../types.js').Session} status */
    update({ speaker_count: speakers }) {
      emptySinceMs = speakers ? 0 : emptySinceMs || Date.now();
      if (!speakers && !hasOpened && Date.now() - emptySinceMs > PATIENCE_MS) node.open = hasOpened = true;
      others.hidden = roots.length < 2;
      const current = roots.includes(chosenRoot) ? chosenRoot : roots[0];
      for (const { choice, root } of rowsFor(roots)) setAttribute(choice, 'aria-current', root === current);
    },
  };
}
