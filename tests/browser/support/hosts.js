// The rig's modelled network, for programs and browsers that Node.js starts. Needs root.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { scratchFolder } from './server.js';

const HOLD_HOSTS = `
import json, sys
from rig.hosts import connected_hosts
with connected_hosts(int(sys.argv[1]), sys.argv[2], int(sys.argv[3]), 20) as hosts:
    print(json.dumps([vars(host) for host in hosts]), flush=True)
    sys.stdin.read()
`;

/** The first host is the server's. They go, with all that runs in them, at close() or when this process ends. */
export async function connectHosts(count, network, seed) {
  const cwd = fileURLToPath(new URL('../..', import.meta.url));
  const words = ['-B', '-c', HOLD_HOSTS, count, network, seed];
  const holder = spawn('/usr/bin/python3', words, { cwd, stdio: ['pipe', 'pipe', 'inherit'] });
  const [line] = await Promise.race([once(holder.stdout, 'data'), once(holder.stdout, 'end')]);
  if (!line) throw new Error('the rig could not make its hosts');
  const hosts = JSON.parse(line).map(({ name, address }) => ({
    address,
    /** A script that runs a program on this host. */
    wrap(program) {
      const script = path.join(scratchFolder(), 'run');
      writeFileSync(script, `#!/bin/sh\nexec ip netns exec ${name} '${program}' "$@"\n`, { mode: 0o755 });
      return script;
    },
  }));
  return { hosts, close: () => holder.stdin.end() && once(holder, 'exit') };
}
