import { correction, generate, mode } from 'lean-qr';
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

const MAX_CODE_BYTES = 512; // a denser one is hard to scan

/** A QR code. It is made here, since its text may be a key or a Wi-Fi password. @param {string} label */
export function makeCode(label) {
  const node = element('div', { class: 'code' });
  let shown = '';
  return {
    node,
    /** @param {string} text */
    show(text) {
      if (text === shown) return;
      shown = text;
      if (new Blob([text]).size > MAX_CODE_BYTES)
        return node.replaceChildren(element('p', {}, `That is over the limit of ${MAX_CODE_BYTES} bytes for a code.`));
      // Readers guess at any text beyond ASCII unless it is declared as UTF-8.
      const content = /^[ -~]*$/.test(text) ? mode.ascii(text) : mode.utf8(text);
      const code = generate(content, { minCorrectionLevel: correction.M });
      const places = [...Array(code.size).keys()];
      const rows = places.map((y) => places.map((x) => Number(code.get(x, y))).join(''));
      node.replaceChildren(drawQr(rows, label));
    },
  };
}
