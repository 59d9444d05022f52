// The log of the last 30 days' faults.
import { element, setText } from '../dom.js';
import { call } from './api.js';
import { childrenByName, counted, panel } from './controls.js';
import { dayName } from './health.js';
import { Poll } from './poll.js';

const LOOK_MS = 5000;

/** @typedef {{session: string | null, text: string, began: string | null, seconds: number, times: number,
 *             ongoing: boolean}} Fault */

/** @param {number} seconds */
export function roughly(seconds) {
  if (seconds < 60) return 'under a minute';
  if (seconds < 2 * 3600) return counted(Math.round(seconds / 60), 'minute');
  return seconds < 48 * 3600
    ? counted(Math.round(seconds / 3600), 'hour')
    : counted(Math.round(seconds / 86400), 'day');
}

/** @param {Fault} fault */
function describeWhen({ began, seconds, times, ongoing }) {
  const parts = [
    began ? `${dayName(began)}, ${began.slice(11)}` : 'At an unknown time',
    times > 1 ? `${times} times, ${roughly(seconds)} in all` : roughly(seconds),
    ongoing && 'still going on',
  ];
  return parts.filter(Boolean).join(' · ');
}

/** Start its `poll` while it is on show. */
export function makeFaultLog() {
  const [list, calm] = [element('ul', { class: 'faults' }), element('p', { class: 'quiet' })];
  const rowsFor = childrenByName(list, (text) => {
    const when = element('small');
    return { node: element('li', {}, text, when), when };
  });

  async function look() {
    /** @type {{faults: Fault[]} | undefined} */
    const answer = await call('GET', 'api/faults').catch(() => undefined); // the page reports a server that is away
    if (!answer) return LOOK_MS;
    const { faults } = answer;
    const lines = faults.map(({ session, text }) => (session && session !== 'main' ? `${session}: ${text}` : text));
    rowsFor(lines).forEach(({ when }, index) => setText(when, describeWhen(faults[index])));
    setText(calm, 'No faults.');
    [calm.hidden, list.hidden] = [faults.length > 0, !faults.length];
    return LOOK_MS;
  }

  return { node: panel('The last 30 days', [], calm, list), poll: new Poll(look) };
}
