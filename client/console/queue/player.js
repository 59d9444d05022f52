// Pause, next, and the place in the song.
import {
  button,
  clockTime,
  setAttribute,
  switchButton,
  watchHold,
} from '../../../common/web/control/controls.js';
import { icon } from '../../../common/web/control/icons.js';
import { element, setText } from '../../../common/web/dom.js';

const SETTLE_MS = 2000; // longer than the look-ahead, after which the server tells the new place

/**
 * @param {import('../room.js').Room} room
 * @returns {Required<Pick<import('../types.js').Part, 'node' | 'update' | 'tick' | 'keys'>>}
 */
export function makePlayer(room) {
  const pause = switchButton(
    { class: 'button square pause', 'aria-keyshortcuts': 'P' },
    () => Boolean(room.status?.playing),
    (plays) => room.ask('POST', plays ? '/play' : '/pause'),
    icon('pause'),
    icon('play'),
  );
  const next = button(
    { class: 'button square', 'aria-label': 'Next song', 'aria-keyshortcuts': 'N' },
    () => room.ask('POST', '/next'),
    icon('skip'),
  );
  const slider = element('input', { type: 'range', min: '0', step: '1', 'aria-label': 'Place in the song' });
  const [done, whole] = [element('span', { class: 'figure' }), element('span', { class: 'figure' })];
  const fader = element('div', { class: 'fader' }, done, element('div', { class: 'slot' }, slider), whole);
  let [isHeld, soughtMs] = [false, -Infinity];

  function draw() {
    fader.style.setProperty('--level', `${(100 * slider.valueAsNumber) / (Number(slider.max) || 1)}%`);
    setText(done, clockTime(slider.valueAsNumber));
    setAttribute(slider, 'aria-valuetext', `${done.textContent} of ${whole.textContent}`);
  }

  /** @param {import('../types.js').Session} status */
  function tick({ progress, position }) {
    if (isHeld || performance.now() - soughtMs < SETTLE_MS) return;
    setAttribute(slider, 'max', Math.max(0, Math.ceil(progress.of_seconds) - 1));
    setText(whole, clockTime(progress.of_seconds));
    slider.valueAsNumber = Math.floor((progress.seconds + (position ? room.statusAgeS : 0)) % progress.of_seconds);
    draw();
  }

  watchHold(slider, (held) => (isHeld = held));
  slider.addEventListener('input', draw);
  slider.addEventListener('change', async () => {
    soughtMs = performance.now();
    if (!(await room.ask('POST', '/seek', { seconds: slider.valueAsNumber }))) soughtMs = -Infinity;
  });
  return {
    node: element('div', { class: 'player' }, pause, next, fader),
    update({ playing, queue, next: follows, layers }) {
      setAttribute(pause, 'aria-label', playing ? 'Pause' : 'Go on');
      setAttribute(pause, 'data-playing', playing);
      next.disabled = !queue.count && !follows;
      slider.disabled = !layers.length;
    },
    tick,
    keys: { p: () => pause.click(), n: () => next.click() },
  };
}
