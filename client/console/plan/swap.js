/** @import { Entry, Plan } from './state.js' */
import { button, childrenByName, setAttribute } from '../../../common/web/control/controls.js';
import { notify } from '../../../common/web/control/notice.js';
import { element } from '../../../common/web/dom.js';

export const MOST_SPARES_OFFERED = 64;

/** Those that are connected, boards before phones. @param {Plan} plan */
export function usableSpares({ spares }) {
  const present = spares.filter(({ state }) => state !== 'away');
  return ['native', 'phone'].flatMap((wanted) => present.filter(({ kind }) => kind === wanted));
}

/** Clones have one name, so their ids are shown too. @param {import('../types.js').Speaker} spare */
export const spareName = ({ name, id, twin }) => (twin ? `${name} (${id.slice(0, 4)})` : name);

/** A spare, and the button by which it takes over an entry's name, layers and settings. @param {Plan} plan */
export function makeSwap(plan) {
  /** @type {Entry} */
  let entry;
  const menu = element('select');
  const optionsFor = childrenByName(menu, (text) => {
    const [value, label] = JSON.parse(text);
    return { node: element('option', { value }, label) };
  });

  async function swap() {
    const done = `${menu.selectedOptions[0].text} has taken the place of ${entry.name}.`;
    if (await plan.ask(`the swap of ${entry.name}`, 'PATCH', `/${entry.key}`, { speaker: menu.value })) notify(done);
  }

  const go = button({}, swap, 'Swap in');
  const node = element('div', { class: 'swap' }, menu, go);
  return {
    node,
    /** @type {(shown: Entry, spares: import('../types.js').Speaker[]) => void} */
    show(shown, spares) {
      const [picked, offered] = [menu.value, spares.slice(0, MOST_SPARES_OFFERED)];
      entry = shown;
      node.hidden = !optionsFor(offered.map((spare) => JSON.stringify([spare.id, spareName(spare)]))).length;
      if (menu.value !== picked && offered.some(({ id }) => id === picked)) menu.value = picked;
      setAttribute(menu, 'aria-label', `Spare for ${entry.name}`);
      setAttribute(go, 'aria-label', `Swap in for ${entry.name}`);
      go.classList.toggle('primary', !entry.speaker?.healthy);
    },
  };
}
