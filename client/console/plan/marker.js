/** @import { Point } from './state.js' */
import { button } from '../../../common/web/control/controls.js';
import { element } from '../../../common/web/dom.js';

const TAP_PIXELS = 5; // a finger wanders this far without meaning to
const [STEP_M, LONG_STEP_M] = [0.1, 1];

/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * A button that a pointer, a finger or the arrow keys can move.
 * @param {object} on
 * @param {() => void} on.choose
 * @param {(pixels: Point) => void} on.drag by how far it is from where it was picked up
 * @param {(metres: Point) => void} on.step
 * @param {(isKept: boolean) => void} on.drop may be called when nothing has moved
 */
export function makeMarker({ choose, drag, step, drop }) {
  const [number, label] = [element('b'), element('span', { class: 'tag' })];
  const node = button({ class: 'marker' }, choose, number, label);
  /** @type {{pointer: number, from: Point, hasMoved: boolean} | undefined} */
  let hold;

  /** @param {boolean} isKept */
  function release(isKept) {
    hold = undefined;
    drop(isKept);
  }

  node.addEventListener('pointerdown', ({ pointerId, pageX, pageY, button: which, isPrimary }) => {
    if (which || !isPrimary) return;
    hold = { pointer: pointerId, from: [pageX, pageY], hasMoved: false };
    node.setPointerCapture(pointerId);
    node.focus({ preventScroll: true });
    choose();
  });
  node.addEventListener('pointermove', ({ pointerId, pageX, pageY }) => {
    if (hold?.pointer !== pointerId) return;
    /** @type {Point} */
    const moved = [pageX - hold.from[0], pageY - hold.from[1]];
    hold.hasMoved ||= Math.hypot(...moved) > TAP_PIXELS;
    if (hold.hasMoved) drag(moved);
  });
  node.addEventListener('pointerup', ({ pointerId }) => hold?.pointer === pointerId && release(true));
  node.addEventListener('pointercancel', ({ pointerId }) => hold?.pointer === pointerId && release(false));
  node.addEventListener('contextmenu', (event) => hold && event.preventDefault());

  // A held key is one move, and so one write of the config file.
  node.addEventListener('keydown', (event) => {
    if (event.key === 'Escape') release(false);
    if (!ARROWS[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    choose();
    const [[across, down], lengthM] = [ARROWS[event.key], event.shiftKey ? LONG_STEP_M : STEP_M];
    step([across * lengthM, down * lengthM]);
  });
  node.addEventListener('keyup', ({ key }) => ARROWS[key] && drop(true));
  node.addEventListener('blur', () => hold || drop(true));
  return { node, number, label };
}
