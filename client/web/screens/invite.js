import { byId, setText } from '../../../common/web/dom.js';
import { drawQr } from '../../../common/web/qr.js';
import { downloadJson } from '../../../common/web/download.js';
import { wireSheet } from './sheet.js';

const LOOPBACK = /^(localhost|.*\.localhost|127\..*|\[::1\])$/;

// The address that brought this phone here is known to work, even through a proxy, unless it is the server's own.
async function showCode() {
  const here = LOOPBACK.test(location.hostname) ? '' : location.origin + location.pathname;
  setText(byId('invite-address'), here);
  try {
    const request = here ? { method: 'POST', body: JSON.stringify({ text: here }) } : {};
    const { text, rows } = await downloadJson('qr', request);
    byId('invite-code').replaceChildren(drawQr(rows, `QR code for ${text}`));
    setText(byId('invite-address'), text);
    setText(byId('invite-text'), 'On the same Wi-Fi, scan this or open');
  } catch {
    setText(byId('invite-text'), 'The host is not answering. Check your Wi-Fi and try again.');
  }
}

export const wireInvite = () => wireSheet('invite', showCode);
