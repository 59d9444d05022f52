// What lies over the floor: every sound's figure and, for the chosen sound, a surface to draw on and its points.
/** @import { Scale } from '../map.js' */
/** @import { Point } from '../state.js' */
/** @import { Sounds } from './state.js' */
import { childrenByName, setAttribute, setPressed } from '../../../../common/web/control/controls.js';
import { drawing } from '../../../../common/web/control/icons.js';
import { element, setText } from '../../../../common/web/dom.js';
import { snapped } from '../map.js';
import { makeMarker } from '../marker.js';
import { makeFigure, outline } from './figure.js';
import { watchStrokes } from './stroke.js';

/**
 * @param {Sounds} sounds
 * @param {(name: string) => void} choose
 */
export function makeOverlay(sounds, choose) {
  const [figures, handles] = [element('div'), element('div')];
  const trace = drawing('trace', '0 0 1 1');
  const node = element('div', { class: 'sounds' }, figures, trace.svg, handles);
  /** @type {Scale} */
  let scale;
  /** The path while one of its points is on the move. @type {{fromM: Point, path: Point[]} | undefined} */
  let moving;
  let shownName = '';

  const figuresFor = childrenByName(figures, (name) => makeFigure(name, () => choose(name)));
  const handlesFor = childrenByName(handles, (_, index) => makeHandle(index));
  const abandon = watchStrokes(
    node,
    (points) => setAttribute(trace.path, 'd', outline(points)),
    (points) => sounds.draw(points.map(scale.toMetres)),
  );

  /** @param {number} index */
  function makeHandle(index) {
    /** @param {(from: Point, last: Point) => Point} find given where it was picked up, and where it is now */
    function move(find) {
      const path = sounds.chosen?.path ?? [];
      moving ??= { fromM: path[index], path: [...path] };
      moving.path[index] = find(moving.fromM, moving.path[index]);
      show(scale);
    }

    const handle = makeMarker({
      choose: () => sounds.choosePoint(index),
      drag: ([x, y]) =>
        move((fromM) => {
          const from = scale.toPixels(fromM);
          return scale.toMetres([from[0] + x, from[1] + y]);
        }),
      step: ([x, y]) => move((_, last) => snapped([last[0] + x, last[1] + y], 1000)),
      drop(isKept) {
        const path = moving?.path;
        moving = undefined;
        if (path && isKept) sounds.change({ path });
        else if (path) show(scale);
      },
    });
    handle.node.classList.add('point');
    handle.node.addEventListener('focus', () => sounds.choosePoint(index));
    handle.label.remove();
    setText(handle.number, String(index + 1));
    return handle;
  }

  /** @param {Scale} latest */
  function show(latest) {
    scale = latest;
    const { chosen, isLive, point } = sounds;
    const isAnother = shownName !== (chosen?.name ?? '');
    if (isAnother) abandon();
    if (isAnother || moving?.path.length !== chosen?.path.length) moving = undefined;
    shownName = chosen?.name ?? '';
    const path = moving?.path ?? chosen?.path ?? [];
    const shown = sounds.all.filter((sound) => sound.path.length || sound.moved_to || sound.name === shownName);
    figuresFor(shown.map(({ name }) => name)).forEach((figure, index) => {
      const isChosen = shown[index].name === shownName;
      const sound = isChosen && chosen ? { ...chosen, path } : shown[index];
      figure.show(sound, scale, { isChosen, loops: sound.isLayer && !(isChosen && isLive) });
    });
    handlesFor(path.map(() => '')).forEach((handle, index) => {
      const [x, y] = scale.toPixels(path[index]);
      Object.assign(handle.node.style, { left: `${x}px`, top: `${y}px` });
      setAttribute(handle.node, 'aria-label', `Point ${index + 1} of ${shownName}, at ${path[index].join(', ')}`);
      setPressed(handle.node, index === point);
    });
    setAttribute(trace.svg, 'viewBox', `0 0 ${scale.size.join(' ')}`);
    setAttribute(node, 'data-drawing', !chosen ? '' : isLive && chosen.isCue ? 'plays' : 'places');
    node.style.setProperty('--colour', chosen?.colour ?? '');
  }

  return {
    node,
    show,
    isDrawing: () => Boolean(sounds.chosen),
    /** Those that the picture has to take in. A live move may go anywhere, and is shown at the edge if need be. */
    pointsM: () => sounds.all.flatMap(({ path }) => path),
    focusPoint: () => /** @type {HTMLElement | undefined} */ (handles.children[sounds.point])?.focus(),
  };
}
