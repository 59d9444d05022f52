/** @import { Health, SessionHealth } from '../../common/web/control/health.js' */
import { button, counted, setAttribute, setPressed, toggle, twoLabels } from '../../common/web/control/controls.js';
import { fader } from '../../common/web/control/fader.js';
import { makeGroups } from '../../common/web/control/groups.js';
import { describeHoursChange, ownSessions } from '../../common/web/control/health.js';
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
 * @param {(change: {group?: string, volume?: number, muted?: boolean}) => Promise<unknown>} send
 */
export function makeSession(name, send) {
  const [title, state] = [element('h2', {}, name), element('p', { class: 'state' })];
  const [working, hours, limit] = [element('p', { class: 'lamp' }), element('small'), element('small')];
  const volume = fader('Volume', (value) => send({ volume: value }));
  const [quieter, louder] = /** @type {const} */ ([
    ['Quieter', 'minus', -STEP],
    ['Louder', 'plus', STEP],
  ]).map(([label, symbol, step]) => button({}, () => volume.nudge(step), icon(symbol), label));
  const mute = toggle({ class: 'button mute' }, (muted) => send({ muted }), icon('mute'), twoLabels('Mute', 'Unmute'));
  const groups = makeGroups(send);
  const buttons = element('div', { class: 'buttons' }, quieter, louder, mute);
  return {
    node: element(
      'section',
      { class: 'panel', 'aria-label': name },
      title,
      state,
      hours,
      working,
      volume.node,
      limit,
      buttons,
      groups.node,
    ),
    /** @type {(session: SessionHealth, health: Health) => void} */
    show(session, health) {
      const [{ problems, volume_ceiling: ceiling }, isClosed] = [health, session.state === 'closed'];
      const speakers = session.speakers.filter(({ counts }) => counts);
      const [all, healthy] = [speakers.length, speakers.filter((each) => each.healthy && each.connected).length];
      const tally = `${healthy.toLocaleString('en')} of ${counted(all, 'speaker')} ${isClosed ? 'switched on' : 'working'}`;
      title.hidden = ownSessions(health).length === 1;
      setText(hours, session.hours_change ? describeHoursChange(session.hours_change) : '');
      setText(state, session.muted ? 'Muted' : STATES[session.state]);
      setText(working, all ? tally : 'No speakers');
      setAttribute(
        working,
        'data-state',
        problems.some((each) => each.session === name) ? 'bad' : healthy ? 'good' : 'wait',
      );
      groups.show(session.groups);
      volume.limit(ceiling);
      volume.show(session.volume);
      setText(limit, ceiling < 100 ? `It goes no higher than ${ceiling}.` : '');
      setPressed(mute, session.muted);
    },
  };
}
