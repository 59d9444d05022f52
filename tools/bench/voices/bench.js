// Voices per core, natively, in WebAssembly and in OpenAL Soft. Usage: node bench.js BUILD_FOLDER/bin
// The three take turns and are timed by CPU time, so that a busy machine slows them alike.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';

const ROUNDS = 7;
const BLOCKS = 4000;

const bin = process.argv[2] ?? 'build/bin';
const { exports: scene } = (await WebAssembly.instantiate(readFileSync(path.join(bin, 'bench-voices.wasm')))).instance;
scene._initialize();
scene.scene_start();

function measureWasm() {
  scene.scene_render(BLOCKS / 10);
  const start = process.cpuUsage();
  const meanSquare = scene.scene_render(BLOCKS);
  const { user, system } = process.cpuUsage(start);
  return { voices: (1e6 * BLOCKS * scene.scene_voice_seconds()) / (user + system), meanSquare };
}

const measureNative = () => JSON.parse(execFileSync(path.resolve(bin, 'bench-voices-native'), [String(BLOCKS)]));
const rounds = Array.from({ length: ROUNDS }, () => ({ ...measureNative(), wasm: measureWasm() }));

function report(title, key) {
  if (!rounds.every((round) => round[key].meanSquare > 0)) throw new Error(`${title} rendered silence`);
  const sorted = rounds.map((round) => Math.round(round[key].voices)).sort((a, b) => a - b);
  const median = sorted[ROUNDS >> 1];
  console.log(`${title.padEnd(32)}${String(median).padStart(7)}  (${sorted[0]} to ${sorted.at(-1)})`);
  return median;
}

console.log(`Moving, pitched, filtered voices per core at 48 kHz; median of ${ROUNDS} rounds`);
const native = report('Tutti, native', 'native');
const wasm = report(`Tutti, WebAssembly (${process.version})`, 'wasm');
const openal = report(`OpenAL ${rounds[0].version}`, 'openal');
console.log(`Native is ${(native / openal).toFixed(2)} times OpenAL`);
console.log(`WebAssembly is ${(wasm / native).toFixed(2)} of native`);
