// "Check this phone": watches the sound and the network for a while, and gives the result as text to send to somebody.
import { element, setText } from '../../../common/web/dom.js';
import { ENGINE } from '../../../common/web/timestamps.js';
import { wireSheet } from './sheet.js';

const CHECK_S = 20;
const LOOK_MS = 250;
const LABELS = /** @type {const} */ ([
  'Engine', 'Sample rate', 'Reported latency', 'Buffer', 'Timed by', 'Timestamp noise', 'Crystal', 'Round trip',
  'Stated error', 'Underruns',
]);

/** @param {number} value */
const brief = (value) => value.toFixed(value < 1 ? 2 : value < 10 ? 1 : 0);

/** From the median to the largest. @param {number[]} valuesMs */
function describeSeries(valuesMs, none = 'unknown') {
  const sorted = [...valuesMs].sort((a, b) => a - b);
  if (!sorted.length) return none;
  const [usual, worst] = [sorted[sorted.length >> 1], sorted[sorted.length - 1]].map(brief);
  return usual === worst ? `${usual} ms` : `${usual} to ${worst} ms`;
}

/** What has been seen since one opening of the sheet. */
class Findings {
  /** @type {Record<'latency' | 'noise' | 'roundTrip' | 'error', number[]>} in ms */
  #series = { latency: [], noise: [], roundTrip: [], error: [] };
  #startMs = performance.now();
  #core;
  #output;
  #earlierUnderruns;

  /**
   * @param {import('../../../common/web/core.js').Core} core
   * @param {import('../audio/output.js').Output} output
   */
  constructor(core, output) {
    this.#core = core;
    this.#output = output;
    this.#earlierUnderruns = output.underruns;
  }

  get secondsLeft() {
    return Math.max(0, Math.ceil(CHECK_S - (performance.now() - this.#startMs) / 1000));
  }

  /** Looks once more. @returns {Record<typeof LABELS[number], string>} */
  look() {
    const { rateHz, bufferMs, latencyMs, hasGoodStamps, noiseMs, crystalPpm } = this.#output.facts;
    const { latency, noise, roundTrip, error } = this.#series;
    const { clock } = this.#core.report();
    if (latencyMs) latency.push(latencyMs);
    noise.push(noiseMs);
    if (clock && this.#core.status().connected) {
      roundTrip.push(clock[1] / 1000);
      error.push(clock[4] / 1000);
    }
    return {
      'Engine': ENGINE,
      'Sample rate': `${rateHz} Hz`,
      'Reported latency': describeSeries(latency),
      'Buffer': bufferMs ? `${brief(bufferMs)} ms` : 'unknown',
      'Timed by': hasGoodStamps ? 'timestamps' : 'rendering',
      'Timestamp noise': describeSeries(noise),
      'Crystal': `${Math.abs(crystalPpm).toFixed(0)} ppm ${crystalPpm < 0 ? 'slow' : 'fast'}`,
      'Round trip': describeSeries(roundTrip, 'no answer'),
      'Stated error': describeSeries(error),
      'Underruns': String(this.#output.underruns - this.#earlierUnderruns),
    };
  }
}

/**
 * Plain HTTP has no navigator.clipboard, and Safari copies only while something is selected.
 * @param {string} text
 * @param {HTMLElement} shown stays selected if the browser refuses
 */
function copy(text, shown) {
  /** @param {ClipboardEvent} event */
  const replace = (event) => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  };
  getSelection()?.selectAllChildren(shown);
  document.addEventListener('copy', replace);
  const copied = document.execCommand('copy');
  document.removeEventListener('copy', replace);
  if (copied) getSelection()?.removeAllRanges();
  return copied;
}

/**
 * Makes the sheet, which the button #open-check opens.
 * @param {import('../../../common/web/core.js').Core} core
 * @param {import('../audio/output.js').Output} output
 */
export function wireCheck(core, output) {
  const values = LABELS.map(() => element('dd'));
  const list = element('dl', {}, ...LABELS.flatMap((label, i) => [element('dt', {}, label), values[i]]));
  const progress = element('progress', { 'max': String(CHECK_S), 'aria-label': 'Progress' });
  const remark = element('p', { class: 'hint', role: 'status' });
  const button = element('button', {}, 'Copy the result');
  const title = element('h2', { id: 'check-title' }, 'Check this phone');
  const header = element('header', {}, title, element('button', { id: 'close-check', class: 'done' }, 'Done'));
  const sheet = element('div', { class: 'sheet check' }, header, list, element('div', {}, progress, button, remark));
  document.body.append(element('dialog', { 'id': 'check', 'aria-labelledby': title.id }, sheet));

  let timer = 0;
  /** @param {Findings} findings */
  function show(findings) {
    if (!dialog.open) return;
    const found = findings.look();
    const { secondsLeft } = findings;
    LABELS.forEach((label, i) => setText(values[i], found[label]));
    progress.value = CHECK_S - secondsLeft;
    button.disabled = secondsLeft > 0;
    setText(remark, secondsLeft ? `Keep this open for ${CHECK_S} seconds.` : 'Finished.');
    if (secondsLeft) timer = setTimeout(show, LOOK_MS, findings);
  }
  const dialog = wireSheet('check', () => {
    clearTimeout(timer);
    show(new Findings(core, output));
  });

  button.onclick = () => {
    const lines = LABELS.map((label, i) => `${label}: ${values[i].textContent}`);
    const text = [`Tutti's check of a phone, over ${CHECK_S} s`, ...lines, `Browser: ${navigator.userAgent}`, ''];
    setText(remark, copy(text.join('\n'), list) ? 'Copied.' : 'Copy the selected text by hand.');
  };
}
