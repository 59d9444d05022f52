// A relay on loopback that records all that passes between a server and its clients, as a listener on the Wi-Fi would.
import { once } from 'node:events';
import net from 'node:net';
import { HOST_NAME } from './server.js';

/** A client's WebSocket frames are masked, but each carries its mask. */
function unmask(stream) {
  const head = stream.indexOf('\r\n\r\n') + 4;
  if (!/^GET .*upgrade: websocket/is.test(stream.subarray(0, head))) return stream;
  for (let at = head; at + 6 <= stream.length; ) {
    const isLong = (stream[at + 1] & 127) === 126;
    const [size, mask] = isLong ? [stream.readUInt16BE(at + 2), at + 4] : [stream[at + 1] & 127, at + 2];
    for (let i = 0; i < size; i++) stream[mask + 4 + i] ^= stream[mask + (i % 4)];
    at = mask + 4 + size;
  }
  return stream;
}

export async function startTap(server) {
  const sockets = new Set();
  let streams = [];
  const listener = net.createServer((near) => {
    const far = net.connect(server.port, '127.0.0.1');
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      const chunks = [];
      streams.push(chunks);
      sockets.add(from.setNoDelay());
      from.on('data', (bytes) => chunks.push(bytes));
      from.on('error', () => to.destroy()).pipe(to);
    }
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const { port } = listener.address();
  return {
    url: `http://${HOST_NAME}:${port}/`,
    directUrl: `http://127.0.0.1:${port}/`,
    seen: () => streams.map((chunks) => unmask(Buffer.concat(chunks)).toString('latin1')).join('\n'),
    /** The connections that have been made so far. */
    forget: () => (streams = []),
    stop() {
      sockets.forEach((socket) => socket.destroy());
      listener.close();
    },
  };
}
