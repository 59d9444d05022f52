// Every layer and cue, with its place in a few words.
/** @import { Sound, Sounds } from './state.js' */
import { button, childrenByName, panel, setAttribute } from '../../../../common/web/control/controls.js';
import { element, setText } from '../../../../common/web/dom.js';

/** @param {Sound} sound */
function describe({ isLayer, path, seconds, width_m: widthM, moved_to: movedTo }) {
  const place = path.length > 1 ? `path of ${path.length} points${seconds ? ` in ${seconds} s` : ''}` : `at ${path[0]?.join(', ')}`;
  const facts = path.length ? [place, widthM && `${widthM} m wide`] : ['no place'];
  return [isLayer ? 'Layer' : 'Cue', ...facts, movedTo && 'moved live'].filter(Boolean).join(' · ');
}

/**
 * @param {import('../state.js').Plan} plan
 * @param {Sounds} sounds
 * @param {(name: string) => void} choose
 */
export function makeSoundList(plan, sounds, choose) {
  const list = element('ul', { class: 'choices tray sound-list' });
  const rowsFor = childrenByName(list, (name) => {
    const facts = element('small');
    const choice = button({ class: 'choice' }, () => choose(name), element('b', {}, name), facts);
    return { node: element('li', {}, choice), choice, facts };
  });
  const advice = element('small', {}, 'Choose one, and then draw its place or its path on the floor.');
  const node = panel('Sounds', [], element('div', { class: 'stack' }, advice, list));
  return {
    node,
    show() {
      const { all, chosen } = sounds;
      // Sounds are panned between the outputs that have a position.
      node.hidden = !all.length || !(sounds.places.all.length || plan.spots.some(({ output }) => output.position));
      rowsFor(all.map(({ name }) => name)).forEach(({ choice, facts }, index) => {
        setText(facts, describe(all[index]));
        setAttribute(choice, 'aria-current', all[index].name === chosen?.name);
        choice.style.setProperty('--colour', all[index].colour);
      });
    },
  };
}
