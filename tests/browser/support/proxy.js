// A reverse proxy on loopback that puts a server under a sub-path, and can make the network between them fail.
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { HOST_NAME } from './server.js';

const PREFIX = '/rooms/tutti';

export async function startProxy(server) {
  const target = { host: '127.0.0.1', port: server.port };
  const sockets = new Set();
  const proxy = {
    url: '',
    bodyBytes: 0,
    refuses: () => false,
    /** Whether to leave WebSockets' handshakes unanswered. */
    stallsUpgrades: false,
    /** Open WebSockets carry nothing more, but neither end is told. */
    strandSockets: () => sockets.forEach((socket) => socket.unpipe().pause()),
    cutSockets: () => sockets.forEach((socket) => socket.destroy()),
    stop() {
      proxy.cutSockets();
      listener.close();
      listener.closeAllConnections();
    },
  };

  const listener = http.createServer((request, response) => {
    const { url, method, headers } = request;
    if (!url.startsWith(`${PREFIX}/`) || proxy.refuses(url)) return response.writeHead(502).end();
    const onward = http.request(
      { ...target, path: url.slice(PREFIX.length), method, headers, agent: false },
      (answer) => {
        answer.on('data', (bytes) => (proxy.bodyBytes += bytes.length));
        answer.pipe(response.writeHead(answer.statusCode, answer.headers));
      },
    );
    request.pipe(onward).on('error', () => response.destroy());
  });

  listener.on('upgrade', ({ url, headers }, near) => {
    if (!url.startsWith(`${PREFIX}/`) || proxy.refuses(url)) return near.destroy();
    if (proxy.stallsUpgrades) return sockets.add(near.on('error', () => {}));
    const far = net.connect(target);
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    far.write(`GET ${url.slice(PREFIX.length)} HTTP/1.1\r\n${lines.join('')}\r\n`);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from.setNoDelay());
      from.on('error', () => to.destroy()).pipe(to);
    }
  });

  await once(listener.listen(0, '127.0.0.1'), 'listening');
  proxy.url = `http://${HOST_NAME}:${listener.address().port}${PREFIX}/`;
  return proxy;
}
