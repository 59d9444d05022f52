// A pad for each cue, which plays it over the music.
/** @import { Place } from '../places.js' */
import { button, childrenByName, chooser, panel, setAttribute } from '../../../common/web/control/controls.js';
import { DOUBLE_TAP_MS } from '../../../common/web/double_tap.js';
import { element, setText } from '../../../common/web/dom.js';
import { makeMenu } from '../exhibit/menu.js';
import { Places } from '../places.js';

const PAD_KEYS = [...'ASDFGHJKL'];
const TIMINGS = { now: 'Now', beat: 'Beat', bar: 'Bar' };
const EVERYWHERE = 'Everywhere';
const GROUP = 'Group: '; // before a group's name, which may be any word
const LIT_MS = 500;

/** @param {Place | undefined} place */
function describePlace(place) {
  const point = place?.moved_to ?? (place?.path.length === 1 && place.path[0]);
  if (point) return `At ${point.map((metres) => Number(metres.toFixed(1))).join(', ')}`;
  return place?.path.length ? 'On its path' : EVERYWHERE;
}

/**
 * @param {string} cue
 * @param {string | undefined} key
 * @param {() => Promise<{in_seconds: number} | undefined>} play
 */
function makePad(cue, key, play) {
  let [pressedMs, startMs] = [-Infinity, -Infinity];
  const state = element('small');
  const node = button(
    { class: 'pad', 'aria-label': cue, ...(key && { 'aria-keyshortcuts': key }) },
    press,
    key ? element('kbd', {}, key) : '',
    element('b', {}, cue),
    state,
  );

  /** By the time, since a click's count of taps would also drop taps that keep the beat. @param {MouseEvent} event */
  async function press({ timeStamp }) {
    if (timeStamp - pressedMs < DOUBLE_TAP_MS) return;
    pressedMs = timeStamp;
    const answer = await play();
    if (answer) startMs = performance.now() + 1000 * Math.max(0, answer.in_seconds);
  }

  return {
    node,
    cue,
    cancel: () => (startMs = -Infinity),
    /** @param {string} where */
    show(where) {
      const waitMs = startMs - performance.now();
      setAttribute(node, 'data-state', waitMs > 0 ? 'pending' : waitMs > -LIT_MS ? 'playing' : '');
      setText(state, waitMs > 0 ? `In ${(waitMs / 1000).toFixed(1)} s` : where);
    },
  };
}

/**
 * @param {import('../room.js').Room} room
 * @returns {import('../types.js').Part}
 */
export function makeCuePads(room) {
  let [on, where, isLooking] = ['now', '', false];
  const places = new Places(room, show);
  const timings = chooser('When a cue plays', TIMINGS, (timing) => timings.show((on = timing)));
  const targets = makeMenu('Where a cue plays', (value) => {
    where = value;
    show();
  });
  const stop = button({ 'aria-keyshortcuts': 'X' }, stopAll, 'Stop cues');
  const grid = element('div', { class: 'pads' });
  const padsFor = childrenByName(grid, (cue, index) => makePad(cue, PAD_KEYS[index], () => play(cue)));
  const node = panel('Cues', [targets.node, timings.node, stop], grid);
  let pads = padsFor([]);

  /** @param {string} effect */
  function play(effect) {
    const target = where === EVERYWHERE ? { everywhere: true } : where && { group: where.slice(GROUP.length) };
    return room.request('POST', '/effects', { effect, on: timings.node.hidden ? 'now' : on, ...target });
  }

  async function stopAll() {
    if (await room.ask('DELETE', '/effects')) pads.forEach((pad) => pad.cancel());
  }

  function show() {
    if (!room.status) return;
    const { cues, groups, bpm, playing, mode } = room.status;
    const groupNames = groups.map(({ group }) => GROUP + group);
    const hasPlace = (/** @type {string} */ cue) => describePlace(places.find(cue)) !== EVERYWHERE;
    // A phone's controls are not told the places, so there the mode stands in for them.
    const mayHavePlaces = room.hasExhibit ? cues.some(hasPlace) : mode === 'pinned';
    pads = padsFor(cues);
    node.hidden = !cues.length;
    timings.node.hidden = !bpm || !playing;
    targets.node.hidden = !groups.length && !mayHavePlaces;
    if (targets.node.hidden || ![EVERYWHERE, ...groupNames].includes(where)) where = '';
    targets.show('Its own place', [['Instead', EVERYWHERE, ...groupNames]], where);
    tick();
  }

  function tick() {
    const isTold = room.hasExhibit && !targets.node.hidden;
    for (const pad of pads) pad.show(where || (isTold ? describePlace(places.find(pad.cue)) : ''));
  }

  function leave() {
    isLooking = false;
    places.poll.stop();
  }

  node.classList.add('triggers');
  timings.show(on);
  const padKeys = PAD_KEYS.map((key, i) => [key.toLowerCase(), () => pads[i]?.node.click()]);
  return {
    node,
    update({ cues }) {
      if (!cues.length || !room.hasExhibit) leave();
      else if (!isLooking) {
        isLooking = true;
        places.poll.now();
      }
      show();
    },
    tick,
    leave,
    keys: { ...Object.fromEntries(padKeys), x: stopAll },
  };
}
