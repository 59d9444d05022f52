// Runs the survey. It takes { rate } with the port of the samples, and then each { task, receivedMs } of the server's.
// It answers with { report } or { error }. The sound goes no further than here.
import { download } from '../../../common/web/download.js';

const FRAMES_PER_MS = 48;
const VERDICTS = ['unheard', 'unsteady', 'rough', 'sure'];
const FAULTS = ['none', 'silent', 'clipped', 'lost'];

/** @type {Record<string, (...values: (number | boolean)[]) => number>} */
let call;
/** @type {WebAssembly.Memory} */
let memory;
let round = 0;
let frameAtZeroMs = 0;
let lookTimer = 0;

function look() {
  const address = call.ear_look();
  if (!address) return;
  const [final, fault, count] = new Float64Array(memory.buffer, address, 3);
  const findings = Array.from({ length: count }, (_, index) => {
    const fields = new Float64Array(memory.buffer, address + 8 * (3 + 5 * index), 5);
    const [verdict, ms, clarity, level, phase] = Array.from(fields, (value) => Math.round(value * 1000) / 1000 || 0);
    return { verdict: VERDICTS[verdict], ms, clarity: Math.round(clarity), level: Math.round(level), phase };
  });
  self.postMessage({ report: { round, final: Boolean(final), fault: FAULTS[fault], findings } });
}

/**
 * @param {number} rate
 * @param {MessagePort} port
 */
async function open(rate, port) {
  const { instance } = await WebAssembly.instantiate(await download(new URL('./tuning.wasm', import.meta.url)));
  call = /** @type {typeof call} */ (instance.exports);
  memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
  call._initialize();
  if (!call.ear_open(rate)) throw new Error(`a microphone at ${rate} Hz cannot be used`);
  port.onmessage = ({ data: { samples, endMs, afterGap } }) => {
    new Float32Array(memory.buffer, call.ear_samples(), samples.length).set(samples);
    call.ear_hear(samples.length, frameAtZeroMs + FRAMES_PER_MS * (endMs - (1000 * samples.length) / rate), afterGap);
    // After the samples that have queued up, so that a slow machine looks less often and does not fall behind.
    clearTimeout(lookTimer);
    lookTimer = setTimeout(look, 2);
  };
}

/**
 * @param {import('./types.js').Task | null} task
 * @param {number} receivedMs
 */
function follow(task, receivedMs) {
  if ((task?.round ?? 0) === round) return;
  round = task?.round ?? 0;
  frameAtZeroMs = (task?.now ?? 0) - FRAMES_PER_MS * receivedMs;
  for (const signal of task?.signals ?? []) call.ear_add_signal(signal.seed, signal.offset_ms);
  call.ear_begin(task?.start ?? 0, task?.end ?? 0, task?.hidden ?? false);
}

self.onmessage = ({ data, ports }) => {
  if (!data.rate) return follow(data.task, data.receivedMs);
  open(data.rate, ports[0]).then(
    () => self.postMessage({}),
    (error) => self.postMessage({ error: error.message }),
  );
};
