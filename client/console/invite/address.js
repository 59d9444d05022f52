// Behind a container's NAT the server knows only an address that no phone can reach.
import { call, explain } from '../../../common/web/control/api.js';
import { button, field, form } from '../../../common/web/control/controls.js';
import { recall, remember } from '../../../common/web/control/key.js';
import { notify } from '../../../common/web/control/notice.js';
import { element, setText } from '../../../common/web/dom.js';
import { shortAddress } from './code.js';

const IS_LOOPBACK = /^(localhost|.*\.localhost|127\.[\d.]+|\[::1\])$/;
const WHERE = 'It is in the Wi-Fi details of its settings, and looks like 192.168.1.20.';

/** What is left out is as in this page's own address. @param {string} typed */
function complete(typed) {
  if (typed.includes('://')) return typed;
  const url = new URL('..', location.href);
  const given = new URL(`${url.protocol}//${typed}`);
  url.hostname = given.hostname;
  url.port = given.port || url.port;
  return url.href;
}

export function makeAddressBanner() {
  const own = new URL('..', location.href);
  const isOwnUseful = !IS_LOOPBACK.test(own.hostname);
  const text = element('p');
  const input = element('input', { required: '', autocapitalize: 'none', spellcheck: 'false', inputmode: 'url' });
  const use = element('button', { class: 'button primary' }, 'Put it in the code');
  const later = button({}, () => (node.hidden = true), 'Not now');
  const asking = form('inline', submit, field('The computer’s address', input), use, later);
  const node = element('div', { class: 'banner offer asks-address', hidden: '' }, text, asking);
  let wasOnline = false;

  async function submit() {
    let url;
    try {
      url = complete(input.value.trim());
      if (IS_LOOPBACK.test(new URL(url).hostname)) return notify(`Phones cannot reach that address. ${WHERE}`);
    } catch {
      return notify(`That is not an address. ${WHERE}`);
    }
    try {
      notify(`Phones now join at ${shortAddress((await call('PATCH', 'api/server', { url })).url)}.`);
      remember('address', input.value);
      node.hidden = true;
    } catch (error) {
      notify(explain(error));
    }
  }

  async function look() {
    const server = await call('GET', 'api/server');
    node.hidden = !server.may_be_behind_nat || server.url === own.href;
    setText(
      text,
      `The server is in a container, and phones probably cannot reach it at ${shortAddress(server.url)}. ` +
        (isOwnUseful ? 'This page has reached it at this address.' : `Give the address of its computer. ${WHERE}`),
    );
    input.value = recall('address') || (isOwnUseful ? own.host : '');
  }

  return {
    node,
    /** A server that has been away may have started anew, and forgotten the address. @param {boolean} isOnline */
    update(isOnline) {
      if (isOnline && !wasOnline) look().catch(() => (wasOnline = false));
      wasOnline = isOnline;
    },
  };
}
