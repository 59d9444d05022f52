import { button, childrenByName } from '../../../common/web/control/controls.js';
import { icon } from '../../../common/web/control/icons.js';
import { element } from '../../../common/web/dom.js';
import { makeMenu } from '../exhibit/menu.js';

const WHOLE_MIX = 'all';

/** Those of the song that plays that no output has. @type {(room: import('../room.js').Room, plan: import('./state.js').Plan) => string[]} */
export function unplayedLayers(room, plan) {
  const played = new Set(plan.spots.flatMap(({ output }) => output.layers.map((layer) => layer.toLowerCase())));
  if (played.has(WHOLE_MIX)) return [];
  return room.status?.mix.map(({ layer }) => layer).filter((layer) => !played.has(layer.toLowerCase())) ?? [];
}

/**
 * The chosen output's layers, each with a way to take it off, and a menu of the others.
 * @param {import('../room.js').Room} room
 * @param {import('./state.js').Plan} plan
 * @param {(changes: object) => unknown} send
 */
export function makeLayerPicker(room, plan, send) {
  const chips = element('div', { class: 'chips' });
  const menu = makeMenu('Add a layer', (layer) => send({ add_layer: layer }));
  const chipsFor = childrenByName(chips, (layer) => {
    const takeOff = () => send({ remove_layer: layer });
    return { node: button({ 'aria-label': `Take off ${layer}` }, takeOff, element('span', {}, layer), icon('close')) };
  });
  const effectsOnly = button({}, () => send({ layers: null }), 'It plays only effects');
  return {
    node: element('div', { class: 'field' }, 'Layers', menu.node, chips, effectsOnly),
    /** @param {import('./state.js').Output} output */
    show({ layers: own, plays, position }) {
      chips.hidden = !chipsFor(own).length;
      effectsOnly.hidden = own.length > 0 || plays !== 'rest' || !position;
      // With a playlist, the server takes only the layers of its songs.
      const songs = room.songs.filter(({ title }) => !plan.songs.length || plan.songs.includes(title));
      const offered = new Set(songs.flatMap((song) => song.layers).filter((layer) => !own.includes(layer)));
      const free = unplayedLayers(room, plan).filter((layer) => offered.has(layer));
      const current = room.status?.mix.map(({ layer }) => layer) ?? [];
      menu.show('Add a layer…', [
        ['With no speaker', ...free],
        ['On other speakers', ...current.filter((layer) => offered.has(layer) && !free.includes(layer))],
        ['In other songs', ...[...offered].filter((layer) => !current.includes(layer))],
        ['The whole mix', ...(own.includes(WHOLE_MIX) ? [] : [WHOLE_MIX])],
      ]);
    },
  };
}
