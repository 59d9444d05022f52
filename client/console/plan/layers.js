import { button, childrenByName } from '../../../common/web/control/controls.js';
import { icon } from '../../../common/web/control/icons.js';
import { element } from '../../../common/web/dom.js';

/** Those of the song that plays that no output has. @type {(room: import('../room.js').Room, plan: import('./state.js').Plan) => string[]} */
export function unplayedLayers(room, plan) {
  const played = new Set(plan.spots.flatMap(({ output }) => output.layers.map((layer) => layer.toLowerCase())));
  return room.status?.mix.map(({ layer }) => layer).filter((layer) => !played.has(layer.toLowerCase())) ?? [];
}

/**
 * The chosen output's layers, each with a way to take it off, and a menu of the others.
 * @param {import('../room.js').Room} room
 * @param {import('./state.js').Plan} plan
 * @param {(layers: string[]) => Promise<unknown>} send
 */
export function makeLayerPicker(room, plan, send) {
  /** @type {string[]} */
  let layers = [];
  const chips = element('div', { class: 'chips' });
  const menu = element('select', { 'aria-label': 'Add a layer' });
  const chipsFor = childrenByName(chips, (layer) => {
    const takeOff = () => send((layers = layers.filter((each) => each !== layer)));
    return { node: button({ 'aria-label': `Take off ${layer}` }, takeOff, element('span', {}, layer), icon('close')) };
  });
  const groupsFor = childrenByName(menu, (text) => {
    const [label, ...names] = /** @type {string[]} */ (JSON.parse(text));
    const options = names.map((value) => element('option', { value }, value));
    return {
      node: names.length ? element('optgroup', { label }, ...options) : element('option', { value: '' }, label),
    };
  });

  menu.addEventListener('change', () => {
    send((layers = [...layers, menu.value]));
    menu.value = '';
  });
  return {
    node: element('div', { class: 'field' }, 'Layers', chips, menu),
    /** @param {string[]} own */
    show(own) {
      layers = own;
      chips.hidden = !chipsFor(own).length;
      const free = unplayedLayers(room, plan);
      const current = room.status?.mix.map(({ layer }) => layer) ?? [];
      const others = [...new Set(room.songs.flatMap((song) => song.layers))];
      const groups = [
        ['With no speaker', ...free],
        ['On other speakers', ...current.filter((layer) => !free.includes(layer) && !own.includes(layer))],
        ['In other songs', ...others.filter((layer) => !current.includes(layer) && !own.includes(layer))],
      ];
      groupsFor(
        [['Add a layer…'], ...groups.filter((group) => group.length > 1)].map((group) => JSON.stringify(group)),
      );
    },
  };
}
