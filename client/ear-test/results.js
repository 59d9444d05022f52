// Shows the two conditions side by side.
import { byId, element, setText } from '../../common/web/dom.js';
import { total } from './log.js';

/** @param {number} count @param {string} one @param {string} many */
export const counted = (count, one, many) => `${count} ${count === 1 ? one : many}`;

/**
 * @param {import('./log.js').Result} result
 * @param {number} longestS
 */
function runRow({ player, searches }, longestS) {
  const seconds = total(searches, 'seconds');
  const figures = `${seconds.toFixed(1)} s · ${counted(total(searches, 'misses'), 'miss', 'misses')}`;
  const row = element('li', {}, element('span', {}, player || 'Player'), element('span', {}, figures));
  row.style.setProperty('--share', String(seconds / longestS));
  return row;
}

/** @param {import('./log.js').Result[]} results */
export function showResults(results) {
  const longestS = Math.max(...results.map(({ searches }) => total(searches, 'seconds')));
  for (const condition of ['off', 'on']) {
    const runs = results.filter(({ rearFilter }) => rearFilter === (condition === 'on'));
    const searches = runs.flatMap((run) => run.searches);
    const mean = (/** @type {'seconds' | 'misses'} */ measure) => (total(searches, measure) / runs.length).toFixed(1);
    setText(byId(`${condition}-mean`), runs.length ? `${mean('seconds')} s` : '–');
    setText(
      byId(`${condition}-detail`),
      runs.length ? `Mean of ${counted(runs.length, 'run', 'runs')}, with ${mean('misses')} misses` : 'No run yet',
    );
    byId(`${condition}-runs`).replaceChildren(...runs.map((run) => runRow(run, longestS)).reverse());
  }
  for (const id of ['export', 'clear']) byId(id, HTMLButtonElement).disabled = !results.length;
}
