/** @import { Health, SessionHealth } from '../../common/web/control/health.js' */
import { button, counted, setAttribute, setPressed, toggle, twoLabels } from '../../common/web/control/controls.js';
import { fader } from '../../common/web/control/fader.js';
import { icon } from '../../common/web/control/icons.js';
import { element, setText } from '../../common/web/dom.js';

const STEP = 5;
const STATES = {
  playing: 'Playing',
  pause: 'In the pause between plays',
  closed: 'Silent outside opening hours',
  stopped: 'Stopped from the host console',
  waiting: 'Waiting for speakers',
};

/**
 * One session's volume and mute.
 * @param {string} name
 * @param {(change: {volume?: number, muted?: boolean}) => Promise<unknown>} send
 */
export function makeSession(name, send) {
  const [title, state] = [element('h2', {}, name), element('p', { class: 'state' })];
  const [working, limit] = [element('p', { class: 'lamp' }), element('small')];
  const volume = fader('Volume', (value) => send({ volume: value }));
  const [quieter, louder] = /** @type {const} */ ([
    ['Quieter', 'minus', -STEP],
    ['Louder', 'plus', STEP],
  ]).map(([label, symbol, step]) => button({}, () => volume.nudge(step), icon(symbol), label));
  const mute = toggle({ class: 'button mute' }, (muted) => send({ muted }), icon('mute'), twoLabels('Mute', 'Unmute'));
  const buttons = element('div', { class: 'buttons' }, quieter, louder, mute);
  return {
    node: element(
      'section',
      { class: 'panel', 'aria-label': name },
      title,
      state,
      working,
      volume.node,
      limit,
      buttons,
    ),
    /** @type {(session: SessionHealth, health: Health) => void} */
    show(session, { sessions, problems, volume_ceiling: ceiling }) {
      const [all, healthy] = [session.speakers.length, session.speakers.filter((each) => each.healthy).length];
      title.hidden = sessions.length === 1;
      setText(state, session.muted ? 'Muted' : STATES[session.state]);
      setText(working, all ? `${healthy.toLocaleString('en')} of ${counted(all, 'speaker')} working` : 'No speakers');
      setAttribute(
        working,
        'data-state',
        problems.some((each) => each.session === name) ? 'bad' : healthy ? 'good' : 'wait',
      );
      volume.limit(ceiling);
      volume.show(session.volume);
      setText(limit, ceiling < 100 ? `It goes no higher than ${ceiling}.` : '');
      setPressed(mute, session.muted);
    },
  };
}
