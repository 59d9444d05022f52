/** @import { Point } from './state.js' */
import { drawing } from '../../../common/web/control/icons.js';

const RULER_CORNER = 28; // pixels in which the two rulers' numbers would meet

/** The floor's lines, numbered in metres along the top and the left. */
export function makeGrid() {
  const { svg, path: lines } = drawing('grid', '0 0 1 1');
  const add = (/** @type {string} */ tag) => document.createElementNS(svg.namespaceURI, tag);
  const [leaders, numbers] = [add('path'), add('g')];
  leaders.classList.add('leaders');
  svg.append(leaders, numbers);
  return {
    node: svg,
    /**
     * @param {ReturnType<typeof import('./layout.js').fitRoom>} fit
     * @param {Point} size
     * @param {Point[][]} lineEnds from markers to their labels, and to their true places if they have had to make room
     */
    show({ perMetre, origin, stepM }, size, lineEnds) {
      let outline = '';
      numbers.replaceChildren();
      for (const axis of [0, 1]) {
        const firstM = Math.ceil(-origin[axis] / perMetre / stepM) * stepM;
        for (let metres = firstM; origin[axis] + metres * perMetre < size[axis]; metres += stepM) {
          const at = Math.round(origin[axis] + metres * perMetre) + 0.5;
          outline += axis ? `M0 ${at}H${size[0]}` : `M${at} 0V${size[1]}`;
          if (at < RULER_CORNER) continue;
          const number = numbers.appendChild(add('text'));
          number.textContent = String(metres);
          number.setAttribute('transform', axis ? `translate(4 ${at - 4})` : `translate(${at + 4} 12)`);
        }
      }
      svg.setAttribute('viewBox', `0 0 ${size.join(' ')}`);
      lines.setAttribute('d', outline);
      leaders.setAttribute('d', lineEnds.map(([from, to]) => `M${from}L${to}`).join(''));
    },
  };
}
