import { element, setText } from '../dom.js';
import { setAttribute, watchHold } from './controls.js';

const SETTLE_MS = 400; // for the event that confirms a fader's last move

/**
 * A slider from 0 to 100. It has one request under way at most, and the server does not move it while it is held.
 * @param {string} label
 * @param {(value: number) => Promise<unknown>} send
 */
export function fader(label, send) {
  const input = element('input', { type: 'range', min: '0', max: '100', 'aria-label': label });
  const figure = element('span', { class: 'figure', 'aria-hidden': 'true' });
  const node = element('div', { class: 'fader' }, element('div', { class: 'slot' }, input), figure);
  let [serverValue, ceiling, held, sending, settling] = [0, 100, false, false, 0];

  function draw() {
    node.style.setProperty('--level', `${input.value}%`);
    setText(figure, input.value);
  }

  function show(value = serverValue) {
    serverValue = value;
    if (held || sending || settling) return;
    input.valueAsNumber = value;
    draw();
  }

  /** Marks the top of its travel as out of reach. @param {number} highest */
  function limit(highest) {
    node.style.setProperty('--ceiling', `${(ceiling = highest)}%`);
    setAttribute(node, 'title', highest < 100 ? `Limited to ${highest} by the config file` : '');
  }

  function settle() {
    clearTimeout(settling);
    settling = setTimeout(() => {
      settling = 0;
      show();
    }, SETTLE_MS);
  }

  async function move() {
    input.valueAsNumber = Math.min(input.valueAsNumber, ceiling);
    draw();
    if (sending) return;
    sending = true;
    for (let sent = NaN; sent !== input.valueAsNumber;) await send((sent = input.valueAsNumber));
    sending = false;
    settle();
  }

  /** @param {number} step */
  function nudge(step) {
    input.valueAsNumber += step;
    move();
  }

  input.addEventListener('input', move);
  watchHold(input, (isHeld) => (held = isHeld) || settle());
  return { node, show, limit, nudge };
}
