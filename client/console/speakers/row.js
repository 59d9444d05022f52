/** @import { Speaker } from '../types.js' */
import { layerColour } from '../../../common/web/colours.js';
import { button, setAttribute, setPressed, toggle } from '../../../common/web/control/controls.js';
import { drawing, icon } from '../../../common/web/control/icons.js';
import { element, setText } from '../../../common/web/dom.js';
import { openEditor } from './editor.js';

// Every plot has the same logarithmic scale, so that rows can be compared at a glance.
const PLOT = { width: 96, height: 28, lowestUs: 10, decades: 3 };

/** @param {number} us */
export const formatMicroseconds = (us) =>
  us < 999.5 ? `${Math.round(us)} µs` : `${(us / 1000).toFixed(us < 1e5 ? 1 : 0)} ms`;

/** Its readiness in a word, and the colour of its lamp. @param {Speaker} speaker */
export function readiness({ kind, state, sounding, muted, volume, unsure, problem_code: code }) {
  if (state === 'away') return ['Away', 'bad'];
  if (kind === 'phone' && !sounding && !muted && volume > 0) return ['Stopped', 'wait'];
  if (code === 'card_silent' || code === 'too_few_channels') return ['Faulty', 'bad'];
  if (state === 'joining') return ['Joining', 'wait'];
  if (!sounding) return [muted ? 'Muted' : 'Silent', 'wait'];
  return unsure ? ['Unsure', 'wait'] : ['Ready', 'good'];
}

/** @param {number[]} errorsUs oldest first; the newest is drawn at the right edge */
function plotOutline(errorsUs) {
  const points = errorsUs.map((us, index) => {
    const height = Math.min(1, Math.log10(Math.max(1, us / PLOT.lowestUs)) / PLOT.decades);
    const x = PLOT.width - 2 - ((errorsUs.length - 1 - index) * (PLOT.width - 4)) / Math.max(1, errorsUs.length - 1);
    return `${x.toFixed(1)} ${(PLOT.height - 2 - height * (PLOT.height - 4)).toFixed(1)}`;
  });
  return points.length ? `M${points[0]}L${points.join(' ')}` : '';
}

/**
 * @param {string} className
 * @param {...Node} children
 */
const cell = (className, ...children) => element('div', { role: 'cell', class: className }, ...children);

/** @param {Speaker} speaker */
function describeDevice({ kind, volume, side, trim_ms: trimMs, twin }) {
  const notes = [
    kind === 'phone' ? 'Phone' : 'Native',
    side,
    volume < 100 && `volume ${Math.round(volume)}`,
    trimMs && `trim ${trimMs > 0 ? '+' : ''}${trimMs} ms`,
    twin && (kind === 'phone' ? 'shared an identity' : 'cloned card'),
  ];
  return notes.filter(Boolean).join(' · ');
}

/**
 * @param {import('../room.js').Room} room
 * @param {string} id
 */
export function makeRow(room, id) {
  const [seat, name, device, error] = [element('b'), element('b'), element('small'), element('span')];
  const state = element('span', { class: 'lamp' });
  const [layers, roundTrip, underruns] = [cell('layers'), cell('round-trip'), cell('underruns')];
  const plot = drawing('plot', `0 0 ${PLOT.width} ${PLOT.height}`);
  const path = `/speakers/${id}`;
  const actions = {
    Identify: button({ class: 'button square' }, () => room.ask('POST', `${path}/identify`), icon('identify')),
    Mute: toggle({ class: 'button square mute' }, (muted) => room.ask('PATCH', path, { muted }), icon('mute')),
    Adjust: button({ class: 'button square' }, () => openEditor(room, id), icon('adjust')),
  };
  for (const [verb, control] of Object.entries(actions)) control.title = verb;
  const node = element(
    'div',
    { role: 'row', class: 'speaker' },
    cell('seat', seat),
    cell('name', name, device),
    layers,
    cell('state', state),
    roundTrip,
    cell('error', plot.svg, error),
    underruns,
    cell('actions', ...Object.values(actions)),
  );

  /**
   * @param {Speaker} speaker
   * @param {string[]} songLayers
   */
  function show(speaker, songLayers) {
    const [word, lamp] = readiness(speaker);
    const clock = speaker.state === 'away' ? null : speaker.clock;
    node.style.setProperty('--colour', layerColour(Math.max(0, songLayers.indexOf(speaker.layers[0]))));
    setAttribute(node, 'data-state', lamp);
    setText(seat, String(speaker.seat));
    setText(name, speaker.name);
    setText(device, describeDevice(speaker));
    setText(layers, speaker.layers.join(', ') || (speaker.listed || !speaker.sounding ? 'None' : 'Spare'));
    layers.classList.toggle('none', !speaker.layers.length);
    setAttribute(layers, 'title', speaker.layers.join(', '));
    setText(state, word);
    setAttribute(state, 'title', speaker.problem ? `It ${speaker.problem}.` : '');
    setText(roundTrip, clock ? formatMicroseconds(clock.best_round_trip_us) : '–');
    setText(error, clock ? `±${formatMicroseconds(clock.uncertainty_us)}` : '–');
    setAttribute(plot.path, 'd', plotOutline(room.roster.errors.get(id) ?? []));
    setText(underruns, String(speaker.underruns));
    underruns.classList.toggle('some', speaker.underruns > 0);
    setPressed(actions.Mute, speaker.muted);
    for (const [verb, control] of Object.entries(actions))
      setAttribute(control, 'aria-label', `${verb} ${speaker.name}`);
  }

  return { node, show };
}
