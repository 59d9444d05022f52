// Speakers that talk the protocol over real WebSockets and make no sound. A browser would stop at 255 of them.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';

const REPORT_MS = 1000;
const FRAMES_PER_REPORT = 48 * REPORT_MS;

/** A text frame whose mask is zero. */
function frame(message) {
  const text = Buffer.from(JSON.stringify(message));
  const length = text.length < 126 ? [0x80 | text.length] : [0x80 | 126, text.length >> 8, text.length & 255];
  return Buffer.concat([Buffer.from([0x81, ...length, 0, 0, 0, 0]), text]);
}

/**
 * Resolves once it has a seat. It sends its `report` every second, with frames that advance until it is `stuck`.
 * `heard` is all that the server has sent. It is a phone unless `hello` says otherwise.
 */
export async function standIn(server, name, report = {}, hello = {}) {
  const headers = {
    connection: 'Upgrade',
    upgrade: 'websocket',
    'sec-websocket-version': '13',
    'sec-websocket-key': randomBytes(16).toString('base64'),
  };
  const [, socket] = await once(http.get(`${server.directUrl}ws`, { headers, agent: false }), 'upgrade');
  const self = {
    report: { type: 'report', ready: true, frames: 1, clock: [0, 3200, 0, 0, 120], ...report },
    heard: '',
    stuck: false,
    leave: () => socket.destroy(),
  };
  const [token, nonce] = [randomBytes(16).toString('hex'), randomBytes(16).toString('hex')];
  const timer = setInterval(() => {
    if (!self.stuck) self.report.frames += FRAMES_PER_REPORT;
    socket.write(frame(self.report));
  }, REPORT_MS).unref();
  socket.on('data', (bytes) => {
    self.heard += bytes;
    if (bytes.includes('"challenge"')) socket.write(frame({ type: 'here' }));
  });
  socket.on('error', self.leave).on('close', () => clearInterval(timer));
  socket.write(frame({ type: 'hello', protocol: 1, token, nonce, name, kind: 'phone', ...hello }));
  socket.write(frame(self.report));
  await once(socket, 'data');
  return self;
}
