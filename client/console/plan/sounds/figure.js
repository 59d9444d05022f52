// One sound on the picture of the room: its place or path, its width, and where it has been moved live.
/** @import { Point } from '../state.js' */
/** @import { Sound } from './state.js' */
import { button, setAttribute } from '../../../../common/web/control/controls.js';
import { drawing } from '../../../../common/web/control/icons.js';
import { element } from '../../../../common/web/dom.js';
import { clamp } from '../layout.js';
import { distance } from './stroke.js';

const ARROW_PIXELS = 6;
const SHORTEST_WITH_ARROW = 36;
const EDGE_PIXELS = 8;

/** A single point is a line of no length, whose round ends make a disc. @param {Point[]} points */
export const outline = (points) => (points.length ? `M${points.join('L')}h0` : '');

/** An arrowhead in the middle of a line. @type {(from: Point, to: Point) => string} */
function arrow(from, to) {
  const length = distance(from, to);
  if (length < SHORTEST_WITH_ARROW) return '';
  const [x, y] = [0, 1].map((axis) => (ARROW_PIXELS * (to[axis] - from[axis])) / length);
  return `M${(from[0] + to[0] - x) / 2 - y} ${(from[1] + to[1] - y) / 2 + x}l${x + y} ${y - x}l${y - x} ${-x - y}`;
}

/** Its label goes on the side towards the middle, since the speakers' go outwards.
 * @type {(node: HTMLElement, at: Point | undefined, size: Point) => void} */
function put(node, at, size) {
  node.hidden = !at;
  if (!at) return;
  const [left, top] = at.map((pixels, axis) => `${clamp(pixels, EDGE_PIXELS, size[axis] - EDGE_PIXELS)}px`);
  Object.assign(node.style, { left, top });
  node.classList.toggle('leftwards', at[0] > size[0] / 2);
}

/**
 * @param {string} name
 * @param {() => void} onChoose
 */
export function makeFigure(name, onChoose) {
  const { svg, path: band } = drawing('lines', '0 0 1 1');
  const [line, wayBack] = ['line', 'way-back'].map((className) => {
    const path = svg.appendChild(document.createElementNS(svg.namespaceURI, 'path'));
    path.classList.add(className);
    return path;
  });
  band.classList.add('band');
  const home = button({ class: 'sound-mark' }, onChoose, element('span', {}, name));
  const live = button({ class: 'sound-mark live' }, onChoose, element('span', {}, `${name}, live`));
  const node = element('div', { class: 'figure-of-sound' }, svg, home, live);
  return {
    node,
    /**
     * @param {Sound} sound
     * @param {import('../map.js').Scale} scale
     * @param {{isChosen: boolean, loops: boolean}} how
     */
    show({ path, width_m: widthM, moved_to: movedTo, colour }, { toPixels, perMetre, size }, { isChosen, loops }) {
      const points = path.map(toPixels);
      const arrows = points.slice(1).map((to, index) => arrow(points[index], to));
      const back = loops && points.length > 2 ? [points[points.length - 1], points[0]] : [];
      node.style.setProperty('--colour', colour);
      node.classList.toggle('chosen', isChosen);
      setAttribute(svg, 'viewBox', `0 0 ${size.join(' ')}`);
      setAttribute(band, 'd', outline([...points, ...back]));
      setAttribute(band, 'stroke-width', widthM * perMetre);
      setAttribute(line, 'd', outline(points) + arrows.join(''));
      setAttribute(wayBack, 'd', outline(back));
      put(home, points[0], size);
      put(live, movedTo ? toPixels(movedTo) : undefined, size);
      setAttribute(home, 'aria-label', `${name}, ${path.length > 1 ? 'on a path from' : 'at'} ${path[0]?.join(', ')}`);
      setAttribute(live, 'aria-label', `${name}, moved live to ${movedTo?.join(', ')}`);
    },
  };
}
