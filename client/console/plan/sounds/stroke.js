// Turns a press or a drag on the floor into a point or a path. Lengths are in pixels.
/** @import { Point } from '../state.js' */
import { DOUBLE_TAP_MS } from '../../../../common/web/double_tap.js';
import { clamp } from '../layout.js';
import { MOST_POINTS } from './state.js';

const TAP_PIXELS = 12; // a finger wanders this far without meaning to
const WOBBLE_PIXELS = 5; // a line that strays less than this is straight

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @type {(point: Point, from: Point, to: Point) => number} */
function distanceToLine(point, from, to) {
  const [x, y] = [to[0] - from[0], to[1] - from[1]];
  const share = clamp(((point[0] - from[0]) * x + (point[1] - from[1]) * y) / (x * x + y * y || 1), 0, 1);
  return distance(point, [from[0] + share * x, from[1] + share * y]);
}

/** Starts from the two ends, and adds the point that is farthest from the line so far, while a path has room.
 * @param {Point[]} trace */
function simplify(trace) {
  if (trace.every((point) => distance(point, trace[0]) <= TAP_PIXELS)) return [trace[0]];
  const kept = [0, trace.length - 1];
  while (kept.length < MOST_POINTS) {
    let worst = { pixels: WOBBLE_PIXELS, index: 0, before: 0 };
    for (let next = 1; next < kept.length; next++)
      for (let index = kept[next - 1] + 1; index < kept[next]; index++) {
        const pixels = distanceToLine(trace[index], trace[kept[next - 1]], trace[kept[next]]);
        if (pixels > worst.pixels) worst = { pixels, index, before: next };
      }
    if (!worst.before) break;
    kept.splice(worst.before, 0, worst.index);
  }
  return kept.map((index) => trace[index]);
}

/**
 * A double tap counts once.
 * @param {HTMLElement} surface
 * @param {(trace: Point[]) => void} onTrace with all that the pointer has passed over, and with none at the end
 * @param {(points: Point[]) => void} onDrawn
 * @returns {() => void} abandons the stroke that is under way
 */
export function watchStrokes(surface, onTrace, onDrawn) {
  /** @type {{pointer: number, trace: Point[]} | undefined} */
  let stroke;
  let lastTap = { atMs: -Infinity, at: /** @type {Point} */ ([0, 0]) };

  /** @type {(event: PointerEvent) => Point} */
  function locate({ clientX, clientY }) {
    const { left, top, width, height } = surface.getBoundingClientRect();
    return [clamp(clientX - left, 0, width), clamp(clientY - top, 0, height)];
  }

  function abandon() {
    stroke = undefined;
    onTrace([]);
  }

  surface.addEventListener('pointerdown', (event) => {
    if (!event.isPrimary) return abandon(); // two fingers scroll
    if (event.button || event.target !== surface) return;
    surface.setPointerCapture(event.pointerId);
    stroke = { pointer: event.pointerId, trace: [locate(event)] };
  });
  surface.addEventListener('pointermove', (event) => {
    if (stroke?.pointer !== event.pointerId) return;
    stroke.trace.push(locate(event));
    onTrace(stroke.trace);
  });
  surface.addEventListener('pointerup', (event) => {
    if (stroke?.pointer !== event.pointerId) return;
    const points = simplify(stroke.trace);
    const isSecond = event.timeStamp - lastTap.atMs < DOUBLE_TAP_MS && distance(points[0], lastTap.at) < 2 * TAP_PIXELS;
    abandon();
    if (points.length === 1 && isSecond) return;
    if (points.length === 1) lastTap = { atMs: event.timeStamp, at: points[0] };
    onDrawn(points);
  });
  surface.addEventListener('pointercancel', abandon);
  surface.addEventListener('contextmenu', (event) => stroke && event.preventDefault());
  return abandon;
}
