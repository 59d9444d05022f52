/** @import { Group } from './health.js' */
import { element } from '../dom.js';
import { childrenByName, setPressed, toggle } from './controls.js';
import { fader } from './fader.js';
import { icon } from './icons.js';

/**
 * A fader and a mute for each group of speakers.
 * @param {(change: {group: string, volume?: number, muted?: boolean}) => Promise<unknown>} send
 */
export function makeGroups(send) {
  const node = element('div', { class: 'groups' });
  const rowsFor = childrenByName(node, (group) => {
    const level = fader(`Level of the group ${group}`, (volume) => send({ group, volume }));
    const attributes = { class: 'button square mute', 'aria-label': `Mute the group ${group}` };
    const mute = toggle(attributes, (muted) => send({ group, muted }), icon('mute'));
    return { node: element('div', {}, element('b', {}, group), level.node, mute), level, mute };
  });
  return {
    node,
    /** @param {Group[]} groups */
    show(groups) {
      node.hidden = !groups.length;
      rowsFor(groups.map(({ group }) => group)).forEach(({ level, mute }, index) => {
        level.show(groups[index].volume);
        setPressed(mute, groups[index].muted);
      });
    },
  };
}
