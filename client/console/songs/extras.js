// What a song has besides its layers: its cues, and what it leaves to chance. Both come from its files.
/** @import { ScatterRule, SongReport } from './types.js' */
import { counted, panel } from '../../../common/web/control/controls.js';
import { element } from '../../../common/web/dom.js';

/** @param {number} seconds */
export const shortSeconds = (seconds) => `${Number(seconds.toFixed(1))}\u00a0s`;

/** @param {ScatterRule} rule */
function describeScatter({ cues, every_s: [least, most], area }) {
  const gap = least === most ? shortSeconds(least) : `${Number(least.toFixed(1))} to ${shortSeconds(most)}`;
  const where = { everywhere: 'on every speaker', anywhere: 'anywhere on the floor plan' };
  const place = typeof area === 'string' ? where[area] : `between ${area.map((corner) => `(${corner.join(', ')})`).join(' and ')} on the floor plan`;
  return `${cues.length > 1 ? 'One of ' : ''}${cues.join(', ')} plays by itself every ${gap}, ${place}.`;
}

/** @param {Record<string, number>} weights */
function describeWeights(weights) {
  const turns = Object.entries(weights).map(([name, weight]) => `${counted(weight, 'turn')} of ${name}`);
  return `The arrangements play in a random order. Each round has ${turns.join(', ')}.`;
}

/** A panel for each, if the song has any. @param {SongReport} song */
export function makeExtras({ cues, weights, scatter }) {
  const cueItems = cues.map(({ name, seconds }) =>
    element('li', {}, element('b', {}, name), element('small', {}, shortSeconds(seconds))),
  );
  const chances = [...(weights ? [describeWeights(weights)] : []), ...scatter.map(describeScatter)];
  const advice = element('small', {}, 'Short sounds that play over the music. The Stage has a pad for each.');
  const panels = [];
  if (cues.length)
    panels.push(panel('Cues', [], element('div', { class: 'stack' }, element('ul', { class: 'song-cues' }, ...cueItems), advice)));
  if (chances.length)
    panels.push(panel('Left to chance', [], element('ul', { class: 'tips notes' }, ...chances.map((text) => element('li', {}, text)))));
  return panels;
}
