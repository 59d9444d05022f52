// The rig's virtual sound card, which records what a program plays against true time.
import { execFileSync } from 'node:child_process';
import { ftruncateSync, openSync, readSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { scratchFolder } from './server.js';

const TAPE_S = 900; // the file is sparse
const FRAME_BYTES = 2 * Float32Array.BYTES_PER_ELEMENT;

const epochMs = Date.now();
const plugin = compile('sound_card', '-lasound');
const announcer = compile('announce_card', '-ldl'); // Chromium plays only on a machine that lists a card

function compile(name, library) {
  const source = fileURLToPath(new URL(`../../rig/${name}.c`, import.meta.url));
  const output = path.join(scratchFolder(), `${name}.so`);
  execFileSync('cc', ['-O2', '-D_GNU_SOURCE', '-DPIC', '-shared', '-fPIC', '-o', output, source, library]);
  return output;
}

/** The time on every card's tape. */
export const nowS = () => (Date.now() - epochMs) / 1000;

/** A card takes only its own rate, and Chromium asks for that of its AudioContext. */
export function makeCard(rate = 48000) {
  const folder = scratchFolder();
  const [tapePath, configPath] = ['tape.f32', 'alsa.conf'].map((name) => path.join(folder, name));
  const tape = openSync(tapePath, 'w+');
  ftruncateSync(tape, TAPE_S * rate * FRAME_BYTES);
  writeFileSync(
    configPath,
    `pcm_type.rigcard.lib "${plugin}"
     pcm.default { type rigcard tape "${tapePath}" epoch_ns "${epochMs}000000" rate "${rate}" ppm "0"
                   channels "2" pointer_step "1" hint.description "Rig" }`,
  );
  return {
    env: { ALSA_CONFIG_PATH: configPath },
    browserEnv: { ALSA_CONFIG_PATH: configPath, LD_PRELOAD: announcer },
    /** The left channel between two times. */
    take(fromS, toS) {
      const first = Math.max(0, Math.round(fromS * rate));
      const stereo = new Float32Array(2 * Math.max(0, Math.round(toS * rate) - first));
      readSync(tape, stereo, 0, stereo.byteLength, first * FRAME_BYTES);
      return { rate, fromS: first / rate, samples: stereo.filter((_, i) => i % 2 === 0) };
    },
  };
}
