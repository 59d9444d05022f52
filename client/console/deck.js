/** @import { Part, Session } from './types.js' */
import {
  childrenByName,
  clockTime,
  counted,
  setAttribute,
  setPressed,
  switchButton,
  toggle,
} from '../../common/web/control/controls.js';
import { fader } from '../../common/web/control/fader.js';
import { describeHoursChange } from '../../common/web/control/health.js';
import { icon } from '../../common/web/control/icons.js';
import { element, setText } from '../../common/web/dom.js';

const MOST_BARS_DRAWN = 32;
const CLOSING_NOTICE_S = 600;

/** A playlist's pause is part of the show, and can be stopped. @param {Session} status */
const isRunning = ({ playing, state }) => playing || state === 'pause';

/** @param {Session} status */
function describeState({ state, playing, paused, position, muted, layers, speaker_count: speakers }) {
  if (!layers.length) return 'Waiting for its song';
  if (state === 'closed') return 'Closed';
  if (state === 'pause') return 'Pause';
  if (paused) return 'Paused';
  if (!playing) return speakers ? 'Stopped' : 'No speakers yet';
  if (muted) return 'Playing, all muted';
  return position ? 'Playing' : 'Starting';
}

/**
 * @param {Session} status
 * @param {import('./room.js').Room} room
 */
function describeDetail({ state, arrangement, bpm, coming, next, layers, hours_change: change }, room) {
  const [sinceS, scene] = [room.statusAgeS, room.scene()];
  if (!layers.length) return 'Connect the drive that holds it, or choose another song';
  if (scene) return `Scene: ${scene.name} · ${clockTime(Math.ceil(scene.seconds_left))} left`;
  if (coming) return `${coming.song} is coming · ${counted(coming.waiting_for, 'speaker')} still downloading`;
  const isLastPlay = !next && (state === 'pause' || (change?.in_seconds ?? Infinity) - sinceS < CLOSING_NOTICE_S);
  if (change && (state === 'closed' || (change.to === 'closed' && isLastPlay))) return describeHoursChange(change);
  if (next) return `${next.song ?? 'Pause'} in ${clockTime(Math.ceil(Math.max(0, next.in_seconds - sinceS)))}`;
  if (state === 'closed') return 'Outside opening hours';
  return `${arrangement} · ${bpm ? `${Number(bpm.toFixed(1))} BPM` : 'no tempo'}`;
}

/** The bar and beat, and a strip of the phrase's bars. @param {import('./room.js').Room} room */
function makeCounter(room) {
  const [count, caption] = [element('b', { class: 'count' }), element('span', { class: 'caption' })];
  const strip = element('div', { class: 'bars', 'aria-hidden': 'true' });
  const cellsFor = childrenByName(strip, () => ({ node: element('i') }));
  let cells = cellsFor(Array(8).fill(''));

  /** @param {Session} status */
  function tick({ bpm }) {
    const position = room.position();
    let done = position ? position.seconds / position.of_seconds : 0;
    if (position?.of_bars && bpm) {
      const beatsPerBar = Math.max(1, Math.round((position.of_seconds * bpm) / 60 / position.of_bars));
      const beat = Math.floor(done * position.of_bars * beatsPerBar);
      done = (beat + 1) / (position.of_bars * beatsPerBar);
      setText(count, `${Math.floor(beat / beatsPerBar) + 1}.${(beat % beatsPerBar) + 1}`);
    } else {
      setText(count, position ? clockTime(position.seconds) : '–.–');
    }
    setText(caption, bpm ? 'Bar . beat' : position ? `of ${clockTime(position.of_seconds)}` : 'Time');
    const bars = position?.of_bars ?? 1;
    if (position) cells = cellsFor(Array(bars <= MOST_BARS_DRAWN ? bars : 1).fill(''));
    cells.forEach(({ node }, bar) => {
      node.style.setProperty('--fill', Math.min(1, Math.max(0, done * cells.length - bar)).toFixed(3));
    });
  }

  return { node: element('div', { class: 'counter' }, element('div', {}, count, caption), strip), tick };
}

/**
 * Play and stop, what is playing, and the master fader.
 * @param {import('./room.js').Room} room
 * @returns {Part}
 */
export function makeDeck(room) {
  const symbols = [icon('play'), icon('stop')];
  const transport = switchButton(
    { class: 'transport', 'aria-keyshortcuts': 'Space' },
    () => Boolean(room.status && isRunning(room.status)),
    (on) => room.ask('POST', on ? '/play' : '/stop'),
    ...symbols,
  );
  const [state, title, detail] = [element('span', { class: 'caption' }), element('b'), element('span')];
  const counter = makeCounter(room);
  const master = fader('Master volume', (volume) => room.ask('PATCH', '', { volume }));
  const muteAll = toggle(
    { class: 'button mute', 'aria-keyshortcuts': 'M' },
    (muted) => room.ask('PATCH', '', { muted }),
    icon('mute'),
    'Mute all',
  );
  return {
    node: element(
      'section',
      { class: 'deck panel', 'aria-label': 'Now playing' },
      transport,
      element('div', { class: 'now' }, state, title, detail),
      counter.node,
      element('div', { class: 'master' }, element('span', { class: 'caption' }, 'Master'), master.node, muteAll),
    ),
    update(status) {
      setAttribute(transport, 'aria-label', isRunning(status) ? 'Stop' : 'Play');
      setAttribute(transport, 'data-playing', isRunning(status));
      setText(state, `${describeState(status)}${status.locked ? ' · Locked' : ''}`);
      setText(title, status.missing_song ?? status.song);
      setText(detail, describeDetail(status, room));
      master.limit(status.volume_ceiling);
      master.show(status.volume);
      setPressed(muteAll, status.muted);
    },
    tick(status) {
      counter.tick(status);
      setText(detail, describeDetail(status, room));
    },
    keys: { ' ': () => transport.click(), m: () => muteAll.click() },
  };
}
