import { call, explain, Refusal } from '../../../common/web/control/api.js';
import { element } from '../../../common/web/dom.js';
import { drawQr } from '../../../common/web/qr.js';

/** As a guest would type it. @param {string} url */
export const shortAddress = (url) => url.replace(/^http:\/\/|\/$/g, '');

/**
 * The text that makes a phone's camera offer to join a network.
 * @param {string} network
 * @param {string} password empty for an open network
 */
export function wifiText(network, password) {
  /** @param {string} text */
  const escape = (text) => text.replace(/[\\;,:"]/g, '\\$&');
  return `WIFI:T:${password ? 'WPA' : 'nopass'};S:${escape(network)};${password && `P:${escape(password)};`};`;
}

/** A QR code, which the server encodes. @param {string} label */
export function makeCode(label) {
  const node = element('div', { class: 'code' });
  let wanted = '';
  return {
    node,
    /** @param {string} text */
    async show(text) {
      if (text === wanted) return;
      wanted = text;
      try {
        const { rows } = await call('POST', 'qr', { text });
        if (text === wanted) node.replaceChildren(drawQr(rows, label));
      } catch (error) {
        if (text !== wanted) return;
        node.replaceChildren(element('p', {}, explain(error)));
        if (!(error instanceof Refusal)) wanted = ''; // so that the next update tries again
      }
    },
  };
}
