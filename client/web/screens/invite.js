import { byId, setText } from '../../../common/web/dom.js';
import { drawQr } from '../../../common/web/qr.js';
import { downloadJson } from '../../../common/web/download.js';
import { isLoopback } from '../../../common/web/loopback.js';
import { isRoom } from '../../../common/web/room_code.js';
import { sessionName } from '../session_name.js';
import { wireSheet } from './sheet.js';

async function showCode() {
  const here = isLoopback() ? '' : location.origin + location.pathname;
  setText(byId('invite-address'), here);
  try {
    const request = here ? { method: 'POST', body: JSON.stringify({ text: here }) } : {};
    const { text, rows } = await downloadJson('qr', request);
    byId('invite-code').replaceChildren(drawQr(rows, `QR code for ${text}`));
    setText(byId('invite-address'), text);
    setText(byId('invite-text'), `${isRoom(sessionName()) ? 'Scan' : 'On the same Wi-Fi, scan'} this or open`);
  } catch {
    setText(byId('invite-text'), 'The host is not answering. Check your Wi-Fi and try again.');
  }
}

export const wireInvite = () => wireSheet('invite', showCode);
