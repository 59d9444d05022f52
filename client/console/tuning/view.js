/** @import { TuningStatus } from './types.js' */
import { call, explain } from '../../../common/web/control/api.js';
import {
  button,
  childrenByName,
  counted,
  field,
  panel,
  setPressed,
  toggle,
} from '../../../common/web/control/controls.js';
import { icon } from '../../../common/web/control/icons.js';
import { notify } from '../../../common/web/control/notice.js';
import { Poll } from '../../../common/web/control/poll.js';
import { element, setText } from '../../../common/web/dom.js';
import { isRoom } from '../../../common/web/room_code.js';
import { mayListen } from './microphone.js';
import { makeResults } from './results.js';

const RUNNING_MS = 250;
const RESTING_MS = 1000;
const OWN = 'own';

const NO_MICROPHONE =
  'A browser allows the microphone only on localhost or over HTTPS. Open the console on the server’s own machine, at ' +
  `http://localhost:${location.port || 4440}/host/. ` +
  'Or start a tutti-speaker with --microphone default, or run tutti calibrate.';

const NO_MICROPHONE_IN_ROOM =
  'A phone allows the microphone only over HTTPS, which this server does not use. Each guest can still set a delay trim.';

/** @param {string} text */
const sentence = (text) => text[0].toUpperCase() + text.slice(1) + (text.endsWith('?') ? '' : '.');

/** @param {TuningStatus} tuning */
function summarise({ run, outputs, travel_known: knowsTravel }) {
  if (run && !run.turn) return 'Waiting for the microphone…';
  if (run)
    return `Listening${run.turn > 1 ? `, turn ${run.turn}` : ''}: at most ${Math.ceil(run.seconds_left)} s more…`;
  if (!outputs.length) return 'Nobody has joined yet.';
  const tuned = outputs.filter(({ confidence }) => confidence === 'sure').length;
  if (!tuned) return 'The room has not been tuned.';
  const where = knowsTravel
    ? 'The sound’s travel has been subtracted, so they play together wherever one stands.'
    : 'The room is tuned for the spot where the microphone is.';
  return `${tuned} of ${counted(outputs.length, 'speaker')} in tune. ${where}`;
}

/**
 * @param {TuningStatus} tuning
 * @param {string[]} disobeyed
 */
function listCautions({ problem, keep, clipped, run }, disobeyed) {
  return [
    problem && !run && `Nothing was changed: ${problem}${problem.endsWith('?') ? '' : '.'}`,
    keep?.problem && `Keep in tune is held up. ${sentence(keep.problem)}`,
    clipped && 'The microphone clipped. Turn its gain down.',
    disobeyed.length &&
      `This browser would not turn off its ${disobeyed.join(' and ')}, so speakers may go unheard. Try another browser.`,
  ].filter(Boolean);
}

/** Which microphone, and where it stands. */
function makeChoice() {
  const select = element('select');
  const optionsFor = childrenByName(select, (value) => ({ node: element('option', { value }) }));
  const metres = ['X', 'Y'].map((axis) =>
    element('input', { type: 'number', step: 'any', placeholder: axis, 'aria-label': axis }),
  );
  const place = element(
    'fieldset',
    { class: 'field' },
    element('legend', {}, 'The microphone’s place on the floor plan, in metres'),
    ...metres,
  );
  const which = field('Microphone', select);
  return {
    node: element('div', { class: 'microphone-choice' }, which, place),
    select,
    position: () =>
      place.hidden || metres.some(({ value }) => !value) ? undefined : metres.map(({ value }) => Number(value)),
    /** @param {TuningStatus} tuning */
    show({ microphones, has_positions: hasPositions }) {
      const all = [...(mayListen() ? [{ speaker: OWN, name: 'This device' }] : []), ...microphones];
      const chosen = select.value;
      optionsFor(all.map(({ speaker }) => speaker)).forEach(({ node }, index) => setText(node, all[index].name));
      if (select.value !== chosen && all.some(({ speaker }) => speaker === chosen)) select.value = chosen;
      which.hidden = !microphones.length;
      place.hidden = !hasPositions || !all.length;
    },
  };
}

/** @type {import('../types.js').View} */
export const tuningView = {
  id: 'tuning',
  label: 'Tuning',
  icon: 'microphone',
  make(room) {
    /** @type {TuningStatus | undefined} */
    let tuning;
    /** A browser's word outlasts its microphone. @type {string[]} */
    let disobeyed = [];
    let isShown = false;

    const poll = new Poll(async () => {
      const { path } = room;
      const answer = await call('GET', `${path}/tuning`).catch(() => undefined); // an outage is the frame's to report
      if (answer && path === room.path) tuning = answer;
      draw();
      return tuning?.run ? RUNNING_MS : RESTING_MS;
    });

    /** @type {(method: string, path: string, body?: object) => Promise<unknown>} */
    const ask = (method, path, body) =>
      call(method, `${room.path}/tuning${path}`, body).then(
        () => (isShown ? poll.now() : undefined),
        (error) => notify(explain(error)),
      );

    /** @type {(method: string, body: object) => unknown} */
    function askWithMicrophone(method, body) {
      const [position, speaker, { client }] = [choice.position(), choice.select.value, room.listening];
      if (speaker !== OWN) return ask(method, '', { ...body, position, speaker });
      return room.listening.lend(room.path, () => ask(method, '', { ...body, position, client }));
    }

    const choice = makeChoice();
    const tune = button(
      { class: 'button primary' },
      () => askWithMicrophone('POST', {}),
      icon('microphone'),
      'Tune the room',
    );
    const keep = toggle(
      { class: 'button solo', title: 'Measure newcomers under the music' },
      (on) => (on ? askWithMicrophone('PATCH', { keep: true }) : ask('PATCH', '', { keep: false })),
      icon('lock'),
      'Keep in tune',
    );
    const undo = button({}, () => ask('POST', '/undo'), 'Undo');
    const [summary, caution] = [
      element('p', { class: 'summary', role: 'status' }),
      element('p', { class: 'caution', role: 'alert' }),
    ];
    const help = element(
      'small',
      {},
      'The music stops for a few seconds while every speaker plays a hiss, so that the delays of phones, Bluetooth and ' +
        'amplifiers can be measured. Keep in tune then measures newcomers under the music.',
    );
    const results = makeResults((id, isLeftOut) => ask('PATCH', `/speakers/${id}`, { left_out: isLeftOut }));
    const controls = element('div', { class: 'tuning-buttons' }, tune, keep, undo);

    function draw() {
      if (room.listening.path) ({ disobeyed } = room.listening);
      tune.disabled = keep.disabled = undo.disabled = true;
      results.show(tuning?.outputs ?? []);
      if (!tuning) return setText(summary, 'Loading…');
      choice.show(tuning);
      const hasMicrophone = Boolean(choice.select.value);
      tune.disabled = !hasMicrophone || Boolean(tuning.run) || !tuning.outputs.length;
      keep.disabled = !hasMicrophone && !tuning.keep;
      undo.disabled = !tuning.can_undo || Boolean(tuning.run);
      setPressed(keep, Boolean(tuning.keep));
      setText(summary, summarise(tuning));
      setText(caution, [...(hasMicrophone ? [] : [isRoom(room.name) ? NO_MICROPHONE_IN_ROOM : NO_MICROPHONE]), ...listCautions(tuning, disobeyed)].join(' '));
    }

    const top = element('div', { class: 'stack' }, controls, choice.node, help, caution, summary);
    return {
      node: element('div', { class: 'tuning' }, panel('Tuning', [], top, results.node)),
      update() {
        if (!isShown) poll.now();
        isShown = true;
        draw();
      },
      leave() {
        isShown = false;
        tuning = undefined;
        poll.stop();
      },
    };
  },
};
