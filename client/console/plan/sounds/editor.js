// The chosen sound's settings, and buttons that do what drawing does, for a keyboard.
/** @import { Plan, Point } from '../state.js' */
/** @import { Shape, Sound, Sounds } from './state.js' */
import { button, chooser, field, panel } from '../../../../common/web/control/controls.js';
import { icon } from '../../../../common/web/control/icons.js';
import { notify } from '../../../../common/web/control/notice.js';
import { element, setText } from '../../../../common/web/dom.js';
import { isWithin, makeTyped, numberInput } from '../../typed.js';
import { REACH_M, snapped } from '../map.js';
import { MOST_POINTS } from './state.js';

const [SHORTEST_S, LONGEST_S, WIDEST_M] = [0.1, 3600, 100];

/** @param {Point[]} points */
const middleOf = (points) =>
  snapped([0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis] / points.length, 0)), 10);

/** @type {(sound: Sound, isLive: boolean) => string} */
function describe({ isCue, isLayer, path, moved_to: movedTo }, isLive) {
  if (movedTo) return `It has been moved live to ${movedTo.join(', ')}, and stays there until it is put back.`;
  if (isLive) return `Nothing is saved. ${isCue ? 'The cue plays' : 'The layer moves'} where you press or draw.`;
  if (!path.length) return isLayer ? 'With no place, it plays on the speakers that have this layer.' : 'With no place, it plays everywhere.';
  if (path.length === 1) return 'It is loudest on the nearest speakers. A width spreads it over more of them.';
  return isLayer ? 'It goes round the path, again and again.' : 'It goes along the path once, each time it plays.';
}

/**
 * @param {Plan} plan
 * @param {Sounds} sounds
 * @param {() => void} focusPoint
 */
export function makeSoundEditor(plan, sounds, focusPoint) {
  const [across, down, seconds] = [numberInput(), numberInput(), numberInput()];
  const width = numberInput({ placeholder: 'A point' });

  /** @type {(inputs: HTMLInputElement[], rule: string, valuesOf: (sound: Sound) => (string | number)[],
   *          read: (texts: string[]) => Partial<Shape> | false) => ReturnType<typeof makeTyped>} */
  const setting = (inputs, rule, valuesOf, read) =>
    makeTyped(inputs, {
      saved: () => sounds.chosen && valuesOf(sounds.chosen),
      read,
      save: (changes) => sounds.change(changes),
      refuse: () => notify(`Not saved. ${rule}`),
    });
  const typed = [
    setting(
      [across, down],
      `A point has two numbers from −${REACH_M} to ${REACH_M}.`,
      ({ path }) => path[sounds.point] ?? ['', ''],
      ([x, y]) =>
        [x, y].every((text) => text && isWithin(text, -REACH_M, REACH_M)) && {
          path: spliced(sounds.point, 1, [Number(x), Number(y)]),
        },
    ),
    setting(
      [seconds],
      `A path takes from ${SHORTEST_S} to 3,600 seconds.`,
      (sound) => [sound.seconds ?? ''],
      ([text]) => (!text || isWithin(text, SHORTEST_S, LONGEST_S)) && { seconds: Number(text) || null },
    ),
    setting(
      [width],
      `The width is from 0 to ${WIDEST_M} m.`,
      (sound) => [sound.width_m || ''],
      ([text]) => isWithin(text, 0, WIDEST_M) && { width_m: Number(text) },
    ),
  ];

  /** A changed copy of the chosen sound's path. @type {(index: number, count: number, ...points: Point[]) => Point[]} */
  function spliced(index, count, ...points) {
    const path = [...(sounds.chosen?.path ?? [])];
    path.splice(index, count, ...points);
    return path;
  }

  /** Halfway to the next point, or a metre on from the last. The first goes among the speakers. */
  function addPoint() {
    const [from, to] = sounds.chosen?.path.slice(sounds.point) ?? [];
    const speakers = plan.spots.flatMap(({ output }) => (output.position ? [output.position] : []));
    const point = to ? middleOf([from, to]) : from ? snapped([from[0] + 1, from[1]], 1000) : middleOf(speakers);
    const index = from ? sounds.point + 1 : 0;
    sounds.change({ path: spliced(index, 0, point) });
    sounds.choosePoint(index);
    focusPoint();
  }

  function removePoint() {
    if (!sounds.chosen?.path.length) return;
    sounds.change({ path: spliced(sounds.point, 1) });
    focusPoint();
  }

  /** @type {(label: string, action: () => unknown) => HTMLButtonElement} a double tap counts once */
  const tool = (label, action) => button({}, ({ detail }) => detail < 2 && action(), label);
  const [add, drop] = [tool('Add a point', addPoint), tool('Remove point', removePoint)];
  const [play, remove] = [tool('Play cue', () => sounds.play()), tool('Remove place', () => sounds.remove())];
  const putBack = tool('Put back', () => sounds.putBack());
  const modes = chooser('What drawing does', { save: 'Set its place', live: 'Try it live' }, (mode) =>
    sounds.setLive(mode === 'live'),
  );
  const close = button({ class: 'button square', 'aria-label': 'Close the sound' }, () => sounds.choose(), icon('close'));
  const [title, note] = [element('b', { class: 'sound-name' }), element('small', { role: 'status' })];
  const pair = (/** @type {Node[]} */ ...parts) => element('div', { class: 'pair' }, ...parts);
  const node = panel(
    'Chosen sound',
    [title, close],
    element(
      'div',
      { class: 'stack' },
      modes.node,
      pair(field('Seconds for path', seconds), field('Width in m', width)),
      pair(field('Metres across', across), field('Metres down', down)),
      pair(add, drop),
      pair(remove, play, putBack),
      note,
    ),
  );
  node.classList.add('editor', 'sound-editor');

  function show() {
    const { chosen, isLive } = sounds;
    node.hidden = !chosen;
    if (!chosen) return;
    setText(node.querySelector('h2') ?? node, chosen.isLayer ? 'Layer' : 'Cue');
    setText(title, chosen.name);
    setText(note, describe(chosen, isLive));
    title.style.color = chosen.colour;
    modes.show(isLive ? 'live' : 'save');
    seconds.placeholder = chosen.isLayer ? '1 m a second' : 'Cue’s length';
    for (const each of typed) each.show();
    add.disabled = chosen.path.length >= MOST_POINTS;
    drop.disabled = !chosen.path.length;
    remove.disabled = isLive || !(chosen.path.length || chosen.seconds || chosen.width_m);
    play.hidden = !chosen.isCue;
    putBack.hidden = chosen.isCue && !chosen.moved_to;
    putBack.disabled = !chosen.moved_to;
  }

  // A press on the floor or on a point changes what the fields stand for before it takes the focus from them.
  const leave = () => typed.forEach((each) => each.leave());
  addEventListener('pointerdown', ({ target }) => target instanceof HTMLInputElement || leave(), { capture: true });
  return { node, show, removePoint, focus: () => add.focus({ preventScroll: true }) };
}
