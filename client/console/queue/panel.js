// The queue: its songs in order, and how one follows another.
import { call, explain } from '../../../common/web/control/api.js';
import {
  button,
  childrenByName,
  chooser,
  clockTime,
  guardedButton,
  panel,
  setAttribute,
} from '../../../common/web/control/controls.js';
import { icon } from '../../../common/web/control/icons.js';
import { notify } from '../../../common/web/control/notice.js';
import { element, setText } from '../../../common/web/dom.js';
import { makePlayer } from './player.js';
import { reorderBy } from './reorder.js';

const CROSS_FADES = { 0: 'No gap', 3: 'Fade 3 s', 8: 'Fade 8 s' };

/**
 * @typedef {{id: number, title: string, artist: string | null, seconds: number | null, is_missing: boolean}} Item
 * @typedef {{queue: Item[], cross_fade_s: number}} Queue
 */

/** @param {Item} item */
const describe = ({ artist, seconds }) =>
  seconds === null ? 'Not in the library now' : [artist, clockTime(seconds)].filter(Boolean).join(' · ');

/**
 * @param {import('../room.js').Room} room
 * @returns {Required<Pick<import('../types.js').Part, 'node' | 'update' | 'tick' | 'keys'>>}
 */
export function makeQueue(room) {
  /** @type {Queue} */
  let shown = { queue: [], cross_fade_s: 0 };
  let [askedFor, requests, isHeld] = ['', 0, false];
  const player = makePlayer(room);
  const list = element('ol', { class: 'queue' });
  const hint = element('p', { class: 'quiet' });
  const fades = chooser('Between songs', CROSS_FADES, (seconds) => ask('PATCH', '', { cross_fade_s: Number(seconds) }));
  const shuffle = button({}, ({ detail }) => detail < 2 && ask('POST', '/shuffle'), 'Shuffle');
  const tools = element('div', { class: 'queue-tools' }, fades.node, shuffle, guardedButton('Clear', () => ask('DELETE', '')));

  const rowsFor = childrenByName(list, (_, index) => {
    const { id } = shown.queue[index];
    const [title, facts] = [element('b'), element('small')];
    const handle = button({ class: 'handle', 'data-id': String(id) }, () => {}, icon('grip'));
    // The next row slides under the finger, so a double tap counts once.
    const remove = button({ class: 'button square' }, ({ detail }) => detail < 2 && ask('POST', '/remove', { id }), icon('close'));
    const node = element('li', {}, handle, element('div', {}, title, facts), remove);
    reorderBy(handle, node, (to) => ask('POST', '/move', { id, to: to + 1 }), hold);
    return { node, title, facts, handle, remove };
  });

  /** @param {boolean} held */
  function hold(held) {
    isHeld = held;
    draw();
  }

  /** Every call on the queue answers with it. @type {(method: string, path: string, body?: object) => Promise<void>} */
  async function ask(method, path, body) {
    const request = ++requests;
    try {
      const answer = await call(method, `${room.path}/queue${path}`, body);
      if (request === requests) shown = answer;
      draw();
    } catch (error) {
      askedFor = '';
      if (method !== 'GET') notify(explain(error));
    }
  }

  function draw() {
    if (isHeld || !room.status) return;
    const { current_id, is_in_force } = room.status.queue;
    const focused = /** @type {HTMLElement | null} */ (list.querySelector('.handle:focus'))?.dataset.id;
    rowsFor(shown.queue.map(({ id }) => String(id))).forEach(({ node, title, facts, handle, remove }, index) => {
      const item = shown.queue[index];
      setText(title, item.title);
      setText(facts, describe(item));
      setAttribute(node, 'aria-current', item.id === current_id);
      setAttribute(handle, 'aria-label', `Move ${item.title}, with the up and down arrows`);
      setAttribute(remove, 'aria-label', `Remove ${item.title}`);
      if (handle.dataset.id === focused) handle.focus();
    });
    fades.show(String(shown.cross_fade_s));
    tools.hidden = !shown.queue.length;
    const empty = shown.queue.length ? '' : 'This song repeats. Add others from the library with +.';
    setText(hint, is_in_force ? empty : 'This session plays the playlist of its config.');
  }

  return {
    node: panel('Queue', [], element('div', { class: 'stack' }, player.node, list, hint, tools)),
    update(status) {
      player.update(status);
      const wanted = room.outage ? '' : `${status.session} ${status.queue.revision}`;
      if (wanted && wanted !== askedFor) ask('GET', '');
      askedFor = wanted;
      draw();
    },
    tick: player.tick,
    keys: player.keys,
  };
}
