// node replay.js NATIVE WASM: the same heats must give the same states, step for step, in both builds.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const [native, wasm] = process.argv.slice(2);
const expected = execFileSync(native, { encoding: 'utf8' }).trim().split('\n').map(Number);
const { instance } = await WebAssembly.instantiate(readFileSync(wasm));
instance.exports._initialize();

assert.equal(new Set(expected).size, 52);
expected.forEach((digest, seed) => assert.equal(instance.exports.replay(seed) >>> 0, digest, `seed ${seed}`));
