// A pad for each of the config's scenes, which fades from the music to that scene for a while.
import { button, childrenByName, clockTime, panel, setAttribute, setPressed } from '../../../common/web/control/controls.js';
import { element, setText } from '../../../common/web/dom.js';
import { isSameName } from '../places.js';

/**
 * @param {import('../room.js').Room} room
 * @returns {import('../types.js').Part}
 */
export function makeScenePads(room) {
  const back = button({}, () => room.ask('DELETE', '/scene'), 'Back to the music');
  const grid = element('div', { class: 'pads' });
  const padsFor = childrenByName(grid, (scene) => {
    const state = element('small');
    const call = (/** @type {MouseEvent} */ { detail }) => detail < 2 && room.ask('POST', '/scene', { scene });
    return { node: button({ class: 'pad', 'aria-label': scene }, call, element('b', {}, scene), state), state, scene };
  });
  const node = panel('Scenes', [back], grid);

  /** @param {import('../types.js').Session} status */
  function show({ scenes, playing }) {
    const current = room.scene();
    // A trigger can also call an arrangement as a scene. That has a pad while it plays.
    const isUnlisted = current && !scenes.some((name) => isSameName(name, current.name));
    const pads = padsFor(isUnlisted ? [...scenes, current.name] : scenes);
    node.hidden = !pads.length;
    back.disabled = !current;
    for (const pad of pads) {
      const isCurrent = current !== null && isSameName(pad.scene, current.name);
      pad.node.disabled = !playing;
      setPressed(pad.node, isCurrent);
      setAttribute(pad.node, 'data-state', isCurrent ? 'playing' : '');
      setText(pad.state, isCurrent ? `${clockTime(Math.ceil(current.seconds_left))} left` : playing ? '' : 'Needs music');
    }
  }

  node.classList.add('triggers');
  return { node, update: show, tick: show };
}
