import {
  button,
  childrenByName,
  chooser,
  panel,
  setAttribute,
  setPressed,
  toggle,
} from '../../../common/web/control/controls.js';
import { element, setText } from '../../../common/web/dom.js';

const PAD_KEYS = [...'1234567890'];
const SWITCH_POINTS = { beat: 'Beat', bar: 'Bar', phrase: 'Phrase' };

/**
 * @param {import('../room.js').Room} room
 * @returns {import('../types.js').Part}
 */
export function makePads(room) {
  let on = 'bar';
  const points = chooser('Switch on the next', SWITCH_POINTS, (point) => points.show((on = point)));
  const pointLabel = element('span', { class: 'quiet aside', 'aria-hidden': 'true' }, 'Switch on the next');
  const hold = toggle({ class: 'button solo' }, (wanted) => room.ask('POST', '/hold', { hold: wanted }), 'Hold');
  const grid = element('div', { class: 'pads' });
  const padsFor = childrenByName(grid, (arrangement, index) => {
    const key = PAD_KEYS[index];
    const state = element('small');
    const node = button(
      { class: 'pad', 'aria-label': arrangement, ...(key && { 'aria-keyshortcuts': key }) },
      () => room.ask('POST', '/switch', { arrangement, on }),
      key ? element('kbd', {}, key) : '',
      element('b', {}, arrangement),
      state,
    );
    return { node, state, arrangement };
  });
  let pads = padsFor([]);
  const hints = Object.entries({ '1–9': 'switch', Q: 'beat, bar or phrase', Space: 'play or stop', M: 'mute all' });
  const legend = hints.map(([key, does]) => element('span', {}, element('kbd', {}, key), does));

  function nextPoint() {
    const names = Object.keys(SWITCH_POINTS);
    points.show((on = names[(names.indexOf(on) + 1) % names.length]));
  }

  points.show(on);
  return {
    node: panel('Arrangements', [pointLabel, points.node, hold], grid, element('p', { class: 'legend' }, ...legend)),
    update(status) {
      // A switch applies to the song that is coming, if one is.
      pads = padsFor((room.songs.find((song) => song.id === status.song_id) ?? status).arrangements);
      pointLabel.hidden = points.node.hidden = !status.bpm;
      hold.hidden = status.held === null;
      setPressed(hold, Boolean(status.held));
    },
    tick({ song, arrangement: heard, pending, position, held }) {
      const sameSong = !pending || pending.song === song;
      for (const { node, state, arrangement } of pads) {
        const [isCurrent, isPending] = [sameSong && arrangement === heard, arrangement === pending?.arrangement];
        // The music runs on beneath a scene, unheard.
        const isHeard = position && !room.scene();
        const steady = isCurrent ? (isHeard ? 'Playing' : position ? 'After scene' : 'Ready') : '';
        setPressed(node, isCurrent);
        setAttribute(node, 'data-state', isPending ? 'pending' : isCurrent ? (isHeard ? 'playing' : 'cued') : '');
        setText(state, isPending ? `In ${room.secondsToPending().toFixed(1)} s` : isCurrent && held ? 'Held' : steady);
      }
    },
    keys: { ...Object.fromEntries(PAD_KEYS.map((key, i) => [key, () => pads[i]?.node.click()])), q: nextPoint },
  };
}
