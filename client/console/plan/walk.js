// The walk-through test: the chosen spot sounds, and all the others are hushed.
/** @import { Plan, Spot } from './state.js' */
import { button, chooser, setPressed, toggle } from '../../../common/web/control/controls.js';
import { icon } from '../../../common/web/control/icons.js';
import { element, setText } from '../../../common/web/dom.js';
import { isPresent } from './state.js';

const REPEAT_MS = 2000; // well inside the 5 s for which the server keeps the hush
/** @type {Record<string, number>} */
const REPEATS_BEFORE_ADVANCE = { chirp: 2, music: 3 };

/**
 * @param {import('../room.js').Room} room
 * @param {Plan} plan
 * @param {() => void} onStep
 */
export function makeWalk(room, plan, onStep) {
  let [signal, isAutomatic, timer, repeats] = ['chirp', false, 0, 0];
  /** The path of the session under test; empty at rest. */
  let path = '';
  let sounding = '';
  /** @type {Promise<unknown>} in order, so that a late test cannot bring the hush back after a stop */
  let requests = Promise.resolve();

  /** @type {(method: string, under: string, body?: object) => void} */
  function ask(method, under, body) {
    const session = path;
    requests = requests.then(async () => (await room.ask(method, under, body, session)) || stop());
  }

  function sound() {
    const { chosen } = plan;
    clearTimeout(timer);
    if (chosen && isPresent(chosen.entry))
      ask('POST', `/speakers/${chosen.entry.speaker?.id}/test`, { signal, output: chosen.output.output });
    else ask('DELETE', '/test'); // or the last one would be taken for it
    timer = setTimeout(
      () => (isAutomatic && ++repeats >= REPEATS_BEFORE_ADVANCE[signal] ? step(1) : sound()),
      REPEAT_MS,
    );
  }

  /** Round the end of the list, and in a test past those that cannot sound. @param {1 | -1} direction */
  function step(direction) {
    const from = plan.chosen?.ordinal ?? 0;
    const able = plan.spots.filter(({ entry }) => !path || isPresent(entry));
    if (direction < 0) able.reverse();
    sounding = '';
    plan.choose(able.find(({ ordinal }) => direction * (ordinal - from) > 0) ?? able[0]);
    onStep();
  }

  function start() {
    path = room.path;
    if (plan.chosen && isPresent(plan.chosen.entry)) show();
    else step(1);
  }

  function stop() {
    if (!path) return;
    clearTimeout(timer);
    ask('DELETE', '/test');
    path = sounding = '';
    show();
  }

  const signals = chooser('Test with', { chirp: 'Chirp', music: 'Music' }, (value) => {
    signal = value;
    show();
  });
  const automatic = toggle(
    { class: 'button solo', title: 'Go on to the next by itself' },
    (on) => {
      [isAutomatic, repeats] = [on, 0];
      show();
    },
    'Auto',
  );
  const startOrStop = button({ class: 'button primary', 'aria-keyshortcuts': 'W' }, () => (path ? stop() : start()));
  const previous = button({ 'aria-label': 'Previous', 'aria-keyshortcuts': 'P' }, () => step(-1), icon('previous'));
  const next = button({ 'aria-label': 'Next', 'aria-keyshortcuts': 'N' }, () => step(1), icon('next'));
  const [title, detail] = [element('b'), element('small')];
  const now = element('div', { class: 'walk-now' }, previous, element('p', { role: 'status' }, title, detail), next);
  const node = element(
    'div',
    { class: 'walk', role: 'group', 'aria-label': 'Walk-through test' },
    now,
    signals.node,
    automatic,
    startOrStop,
  );

  /** @param {Spot} spot */
  function describe({ entry, output }) {
    if (!isPresent(entry)) return 'Missing, so it cannot sound';
    if (signal === 'music' && !room.status?.position) return 'No music is playing';
    if (signal === 'music' && (room.status?.muted || entry.speaker?.muted)) return 'Muted';
    return output.layers.join(', ') || 'No layers';
  }

  function show() {
    const { chosen, spots } = plan;
    if (path && !chosen) return stop();
    node.hidden = !spots.length;
    node.classList.toggle('on', Boolean(path));
    startOrStop.disabled = !path && !spots.some(({ entry }) => isPresent(entry));
    setText(startOrStop, path ? 'End the test' : 'Walk through');
    setText(title, chosen ? `${chosen.ordinal} of ${spots.length} · ${chosen.name}` : 'One at a time');
    setText(detail, chosen ? describe(chosen) : 'Mutes all the others');
    setPressed(automatic, isAutomatic);
    signals.show(signal);
    const wanted = path && `${chosen?.key} ${signal}`;
    if (wanted === sounding) return;
    [sounding, repeats] = [wanted, 0];
    sound();
  }

  // A phone in a pocket must not keep a gallery silent.
  document.addEventListener('visibilitychange', () => document.hidden && stop());
  return {
    node,
    show,
    stop,
    keys: { w: () => startOrStop.click(), n: () => step(1), p: () => step(-1) },
  };
}
