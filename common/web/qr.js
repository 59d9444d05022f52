const SVG = 'http://www.w3.org/2000/svg';
const QUIET_MODULES = 4; // the blank border that the QR standard asks for

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 */
function shape(tag, attributes) {
  const made = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

/**
 * Draws a QR code, black on white, to fill whatever width it is given.
 * @param {string[]} rows of "0" and "1", as the server sends them
 * @param {string} label for those who cannot see it
 */
export function drawQr(rows, label) {
  const size = rows.length + 2 * QUIET_MODULES;
  const runs = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map(
      (run) => `M${run.index + QUIET_MODULES} ${y + QUIET_MODULES}h${run[0].length}v1h-${run[0].length}z`,
    ),
  );
  const picture = shape('svg', { viewBox: `0 0 ${size} ${size}`, role: 'img', 'aria-label': label });
  picture.append(
    shape('rect', { width: '100%', height: '100%', fill: '#fff' }),
    shape('path', { d: runs.join(''), fill: '#000', 'shape-rendering': 'crispEdges' }),
  );
  return picture;
}
