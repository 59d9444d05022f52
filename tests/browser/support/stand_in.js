// Speakers that talk the protocol over real WebSockets and make no sound. A browser would stop at 255 of them.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';

const REPORT_MS = 1000;

/** A text frame whose mask is zero. */
function frame(message) {
  const text = Buffer.from(JSON.stringify(message));
  const length = text.length < 126 ? [0x80 | text.length] : [0x80 | 126, text.length >> 8, text.length & 255];
  return Buffer.concat([Buffer.from([0x81, ...length, 0, 0, 0, 0]), text]);
}

/** Resolves once it has a seat. It sends its `report` every second, and `heard` is all that the server has sent. */
export async function standIn(server, name, report = {}) {
  const headers = {
    connection: 'Upgrade',
    upgrade: 'websocket',
    'sec-websocket-version': '13',
    'sec-websocket-key': randomBytes(16).toString('base64'),
  };
  const [, socket] = await once(http.get(`${server.directUrl}ws`, { headers, agent: false }), 'upgrade');
  const self = {
    report: { type: 'report', ready: true, clock: [0, 3200, 0, 0, 120], ...report },
    heard: '',
    leave: () => socket.destroy(),
  };
  const [token, nonce] = [randomBytes(16).toString('hex'), randomBytes(16).toString('hex')];
  const timer = setInterval(() => socket.write(frame(self.report)), REPORT_MS).unref();
  socket.on('data', (bytes) => (self.heard += bytes));
  socket.on('error', self.leave).on('close', () => clearInterval(timer));
  socket.write(frame({ type: 'hello', protocol: 1, token, nonce, name, kind: 'phone' }));
  socket.write(frame(self.report));
  await once(socket, 'data');
  return self;
}
