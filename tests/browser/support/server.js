// Runs the built programs, from the folder in TUTTI_BIN, on loopback and with folders of their own.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

/** The browser of launchBrowser() finds this name on loopback. Unlike localhost, it is not a secure context. */
export const HOST_NAME = 'tutti.test';
export const HOST_KEY = 'a-host-key-for-the-browser-tests';

const BIN = process.env.TUTTI_BIN ?? fileURLToPath(new URL('../../../build/bin', import.meta.url));

export const program = (name) => path.resolve(BIN, name);

const scratch = mkdtempSync(path.join(tmpdir(), 'tutti-browser-'));
const env = { ...process.env, XDG_STATE_HOME: scratch, XDG_CACHE_HOME: scratch, TUTTI_HOST_KEY: HOST_KEY };
const running = new Set();

/** For the servers that are started from now on. A test may itself run in a container. */
export const serverVariables = { container: undefined };

process.on('SIGTERM', () => process.exit(1));
process.on('exit', () => {
  running.forEach((child) => child.kill('SIGKILL'));
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
});

/** A new folder that is removed when the tests end. */
export const scratchFolder = () => mkdtempSync(path.join(scratch, 'folder-'));

const run = async (file, words) => (await promisify(execFile)(file, words, { env })).stdout;

/** Runs `tutti` and resolves to what it printed. */
export const tutti = (...words) => run(program('tutti'), words);

/** Starts one of the programs, which will not outlive the tests. */
export function startProgram(name, words, moreEnv = {}) {
  const child = spawn(program(name), words, { env: { ...env, ...moreEnv } });
  running.add(child);
  return child.on('exit', () => running.delete(child));
}

function launch(server, words) {
  const child = startProgram(server, words, serverVariables);
  return new Promise((resolve, reject) => {
    let log = '';
    const read = (text) => {
      log += text;
      const port = log.match(/on port (\d+)/)?.[1];
      if (port) resolve({ child, port });
    };
    child.stdout.on('data', read);
    child.stderr.on('data', read);
    child.on('error', reject).on('exit', () => reject(new Error(`tutti-server ended:\n${log}`)));
  });
}

/** `words` are more arguments, such as songs, and `host` is from hosts.js. Call stop() on the result. */
export async function startServer(words = [], host = { address: '127.0.0.1', wrap: (file) => file }) {
  const [server, control] = ['tutti-server', 'tutti'].map((name) => host.wrap(program(name)));
  const common = [...words, '--listen', host.address, '--state-dir', scratchFolder()];
  const first = await launch(server, [...common, '--port', '0']);
  const { port } = first;
  let { child } = first;
  const directUrl = `http://${host.address}:${port}/`;
  const ctl = (...command) => run(control, ['ctl', '--server', directUrl, ...command]);
  return {
    port: Number(port),
    url: `http://${HOST_NAME}:${port}/`, // for the browser
    directUrl, // for Node.js
    ctl,
    /** Resolves to the answer of a call with the host key, and throws if it is refused. */
    async api(method, route, body) {
      const headers = { authorization: `Bearer ${HOST_KEY}` };
      const response = await fetch(`${directUrl}api/${route}`, { method, headers, body: JSON.stringify(body) });
      if (!response.ok) throw new Error(await response.text());
      return response.json();
    },
    status: async () => JSON.parse(await ctl('status', '--json')),
    async stop(signal = 'SIGTERM') {
      if (running.has(child) && child.kill(signal)) await once(child, 'exit');
    },
    /** After stop(): with the same port and state. */
    async start() {
      ({ child } = await launch(server, [...common, '--port', port]));
    },
  };
}
