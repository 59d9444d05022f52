// The picture of the room, with a marker for every spot that has a position.
/** @import { Plan, Point, Spot } from './state.js' */
import { button, childrenByName, setAttribute, setPressed } from '../../../common/web/control/controls.js';
import { icon } from '../../../common/web/control/icons.js';
import { element, setText } from '../../../common/web/dom.js';
import { makeGrid } from './grid.js';
import { clamp, fitRoom, markerSize, placeLabels, spread } from './layout.js';
import { makeMarker } from './marker.js';
import { condition } from './state.js';

export const REACH_M = 1000;

const CRUSH_MARKERS = 20;
const ZOOMS = [0.25, 0.5, 1, 2, 3, 5]; // below 1, to reach a place outside the room so far
const LABEL = { font: '600 12px', padding: 6, widest: 150 }; // as .tag

/**
 * How the room lies on the picture. toMetres() keeps to the picture, and to tenths of a metre.
 * @typedef {{size: Point, perMetre: number, toPixels: (metres: Point) => Point, toMetres: (pixels: Point) => Point}} Scale
 */

/** @type {(metres: number[], perMetre: number) => Point} */
export const snapped = (metres, perMetre) =>
  /** @type {Point} */ (metres.map((each) => clamp(Math.round(each * perMetre) / perMetre, -REACH_M, REACH_M)));

/** @param {Spot} spot */
function caption(spot) {
  const { word, lamp } = condition(spot);
  return lamp === 'good' ? spot.name : `${word}: ${spot.name}`;
}

/**
 * @param {Plan} plan
 * @param {ReturnType<typeof import('./sounds/overlay.js').makeOverlay>} overlay
 */
export function makeMap(plan, overlay) {
  const [grid, holder] = [makeGrid(), element('div')];
  const floor = element('div', { class: 'floor' }, grid.node, overlay.node, holder);
  const node = element('div', { class: 'map', role: 'group', 'aria-label': 'Floor plan' }, floor);
  const ruler = /** @type {CanvasRenderingContext2D} */ (element('canvas').getContext('2d'));
  /** @type {Map<string, Point>} by key, where the host has put a spot and the server has yet to agree */
  const moves = new Map();
  /** @type {{key: string, fromM: Point} | undefined} */
  let moving;
  let [zoom, laidOut, fittedTo, fit] = [ZOOMS.indexOf(1), '', '', fitRoom([], [1, 1], 1)];

  const positionOf = (/** @type {Spot} */ spot) => moves.get(spot.key) ?? spot.output.position;
  const toPixels = (/** @type {Point} */ [x, y]) =>
    /** @type {Point} */ ([fit.origin[0] + x * fit.perMetre, fit.origin[1] + y * fit.perMetre]);
  /** @type {(pixels: number[]) => Point} */
  function toMetres(pixels) {
    const size = [floor.clientWidth, floor.clientHeight];
    return snapped(
      pixels.map((at, axis) => (clamp(at, 0, size[axis]) - fit.origin[axis]) / fit.perMetre),
      10,
    );
  }

  const markersFor = childrenByName(holder, (key, index) => {
    const spot = () => plan.spots[index];
    const pickUp = () => (moving ??= { key, fromM: positionOf(spot()) ?? [0, 0] });
    const moveTo = (/** @type {Point} */ position) => {
      moves.set(key, position);
      show();
    };
    [laidOut, moving] = ['', undefined];
    moves.clear();
    return makeMarker({
      choose: () => plan.choose(spot()),
      drag(pixels) {
        const from = toPixels(pickUp().fromM);
        moveTo(toMetres(pixels.map((by, axis) => from[axis] + by)));
      },
      step(metres) {
        const from = moves.get(pickUp().key) ?? pickUp().fromM;
        moveTo(snapped([from[0] + metres[0], from[1] + metres[1]], 1000));
      },
      async drop(isKept) {
        if (moving?.key !== key) return;
        const position = moves.get(key);
        moving = undefined;
        if (isKept) await plan.change(spot(), { position });
        if (moves.get(key) === position) moves.delete(key);
        show();
      },
    });
  });

  /**
   * @param {{spot: Spot, positionM: Point, marker: ReturnType<typeof makeMarker>}[]} placed
   * @param {Point} size
   */
  function layOut(placed, size) {
    // The floor holds still under a marker that is on the move, and from one press to the next while placing.
    // So it does while a sound is drawn, unless that would leave a point out of the picture.
    const soundsM = overlay.pointsM();
    const isInside = (/** @type {Point} */ point) => toPixels(point).every((at, axis) => at >= 0 && at <= size[axis]);
    const isBusy =
      moving || (plan.chosen && !plan.chosen.output.position) || (overlay.isDrawing() && soundsM.every(isInside));
    const positionsM = placed.map(({ positionM }) => positionM);
    if (!isBusy || fittedTo !== `${size} ${zoom}`)
      fit = fitRoom([...positionsM, ...soundsM], size, Math.min(1, ZOOMS[zoom]));
    fittedTo = `${size} ${zoom}`;
    const truly = positionsM.map(toPixels);
    const diameter = markerSize(truly);
    const points = spread(truly, diameter + 1, size);
    ruler.font = `${LABEL.font} ${getComputedStyle(node).fontFamily}`;
    const widthOf = (/** @type {Spot} */ spot) =>
      Math.min(LABEL.widest, ruler.measureText(caption(spot)).width + LABEL.padding);
    const leaders = truly.map((point, index) => [point, points[index]]).filter(([a, b]) => `${a}` !== `${b}`);
    // In a crush, a name could be taken for a neighbour's, so only those that matter are shown.
    const isCrush = leaders.length > Math.max(CRUSH_MARKERS, 0.75 * placed.length);
    const matters = (/** @type {Spot} */ spot) =>
      condition(spot).lamp !== 'good' || (isCrush && spot === plan.chosen);
    const labels = placed
      .map(({ spot, marker }, index) => ({
        spot,
        marker,
        at: points[index],
        width: isCrush && !matters(spot) ? 0 : widthOf(spot),
      }))
      .sort((a, b) => Number(matters(b.spot)) - Number(matters(a.spot)));
    floor.style.setProperty('--marker', `${diameter}px`);
    placeLabels(labels, diameter, size).forEach((box, index) => {
      const { spot, marker, at } = labels[index];
      const corner = box ?? {
        x: clamp(at[0] - widthOf(spot) / 2, 0, size[0] - widthOf(spot)),
        y: at[1] + diameter / 2,
      };
      Object.assign(marker.node.style, { left: `${at[0]}px`, top: `${at[1]}px` });
      marker.label.style.transform = `translate(${corner.x - at[0]}px, ${corner.y - at[1]}px)`;
      marker.label.classList.toggle('crowded', !box);
      if (box)
        leaders.push([
          at,
          [clamp(at[0], box.x + 4, box.x + box.width - 4), clamp(at[1], box.y + 4, box.y + box.height - 4)],
        ]);
    });
    grid.show(fit, size, leaders);
  }

  function show() {
    const placed = markersFor(plan.spots.map(({ key }) => key)).flatMap((marker, index) => {
      const spot = plan.spots[index];
      const [positionM, { word, lamp }] = [positionOf(spot), condition(spot)];
      marker.node.hidden = !positionM;
      if (!positionM) return [];
      setText(marker.number, String(spot.ordinal));
      setText(marker.label, caption(spot));
      setAttribute(marker.node, 'aria-label', `${spot.name}, ${word.toLowerCase()}, at ${positionM.join(', ')}`);
      setAttribute(marker.node, 'data-state', lamp);
      setPressed(marker.node, spot === plan.chosen);
      return { spot, positionM, marker };
    });
    /** @type {Point} */
    const size = [floor.clientWidth, floor.clientHeight];
    const wanted = JSON.stringify([
      size,
      zoom,
      !moving,
      plan.chosen?.key,
      overlay.isDrawing(),
      overlay.pointsM(),
      placed.map(({ spot, positionM }) => [spot.key, caption(spot), positionM]),
    ]);
    if (wanted !== laidOut && size[0]) layOut(placed, size);
    laidOut = wanted;
    overlay.show({ size, perMetre: fit.perMetre, toPixels, toMetres });
    [zoomOut.disabled, zoomIn.disabled] = [zoom === 0, zoom === ZOOMS.length - 1];
  }

  /** Brings the chosen marker into view, and leaves the page where it is. */
  function reveal() {
    const position = plan.chosen && positionOf(plan.chosen);
    const [x, y] = position ? toPixels(position) : [floor.clientWidth / 2, floor.clientHeight / 2];
    node.scrollTo(x - node.clientWidth / 2, y - node.clientHeight / 2);
  }

  /** @type {(label: string, symbol: 'minus' | 'plus', step: number) => HTMLButtonElement} */
  function zoomButton(label, symbol, step) {
    const press = () => {
      floor.style.setProperty('--zoom', String(Math.max(1, ZOOMS[(zoom += step)])));
      show();
      reveal();
    };
    return button({ class: 'button square', 'aria-label': label, title: label }, press, icon(symbol));
  }

  const [zoomOut, zoomIn] = [zoomButton('Zoom out', 'minus', -1), zoomButton('Zoom in', 'plus', 1)];

  // A press on the bare floor places a chosen spot that has no position, and goes on to the next such.
  floor.addEventListener('click', ({ target, offsetX, offsetY }) => {
    const { chosen } = plan;
    if (target !== floor || !chosen || positionOf(chosen)) return;
    plan.change(chosen, { position: toMetres([offsetX, offsetY]) });
    plan.choose(plan.spots.slice(chosen.ordinal).find((spot) => !positionOf(spot)) ?? chosen);
  });
  addEventListener('resize', show);
  return {
    node,
    tools: [zoomOut, zoomIn],
    show,
    reveal,
    /** @param {Spot} spot */
    focus: ({ ordinal }) => /** @type {HTMLElement | undefined} */ (holder.children[ordinal - 1])?.focus(),
  };
}
