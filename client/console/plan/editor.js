// The chosen spot's settings. Each is sent as it is changed, so that it can be judged by ear.
/** @import { Plan, Spot } from './state.js' */
import { button, chooser, guardedButton, panel, setAttribute } from '../../../common/web/control/controls.js';
import { icon } from '../../../common/web/control/icons.js';
import { element, setText } from '../../../common/web/dom.js';
import { makeFields, MAX_CHANNEL } from './fields.js';
import { makeLayerPicker } from './layers.js';
import { channelsOf, condition, describeProblem, isPresent } from './state.js';
import { makeSwap, usableSpares } from './swap.js';

/** @param {Spot} spot */
function describeDevice({ entry: { speaker } }) {
  const notes = [
    speaker?.id,
    speaker?.channels && `card with ${speaker.channels} channels`,
    speaker?.version && `version ${speaker.version}`,
    speaker?.trim_ms && `trim ${speaker.trim_ms} ms`,
  ];
  return notes.filter(Boolean).join(' · ');
}

/** The first that none of the speaker's outputs uses. @param {Spot} spot */
function freeChannel({ entry }) {
  const taken = entry.outputs.flatMap(channelsOf);
  let channel = 1;
  while (taken.includes(channel)) channel++;
  return channel;
}

/** A board's chirp comes from all its outputs, so one of several is tested instead.
 * @type {(room: import('../room.js').Room, spot: Spot) => unknown} */
export function identify(room, { entry, output }) {
  const path = `/speakers/${entry.speaker?.id}`;
  if (entry.outputs.length === 1) return room.ask('POST', `${path}/identify`);
  return room.ask('POST', `${path}/test`, { signal: 'chirp', output: output.output });
}

/**
 * @param {import('../room.js').Room} room
 * @param {Plan} plan
 */
export function makeEditor(room, plan) {
  /** @type {Spot | undefined} */
  let spot;
  const fields = makeFields(plan);
  const send = (/** @type {object} */ changes) => spot && plan.change(spot, changes);
  const layers = makeLayerPicker(room, plan, send);
  const polarity = chooser('Polarity', { normal: 'Normal', inverted: 'Inverted' }, (value) =>
    send({ polarity: value }),
  );
  const [lamp, device] = [element('span', { class: 'lamp' }), element('small')];
  const problem = element('p', { class: 'problem' });
  const swap = makeSwap(plan);
  const chirp = button({}, () => spot && identify(room, spot), icon('identify'), 'Identify');
  const add = button({}, addOutput, 'Add an output');
  const remove = guardedButton('Unlist', () => spot && plan.ask(`the unlisting of ${spot.name}`, 'DELETE', spot.key));
  const close = button({ class: 'button square', 'aria-label': 'Close' }, () => plan.choose(undefined), icon('close'));
  const pair = (/** @type {Node[]} */ ...parts) => element('div', { class: 'pair' }, ...parts);
  const wiring = pair(...fields.nodes('output'), ...fields.nodes('channel'));
  // What comes and goes is below the controls, so that none moves under a finger.
  const node = panel(
    'Chosen speaker',
    [lamp, close],
    element(
      'div',
      { class: 'stack' },
      pair(...fields.nodes('speaker'), ...fields.nodes('group')),
      wiring,
      pair(...fields.nodes('position')),
      pair(...fields.nodes('gain'), ...fields.nodes('delay')),
      pair(...fields.nodes('highPass'), element('div', { class: 'field' }, 'Polarity', polarity.node)),
      element('div', { class: 'inline' }, chirp, add, remove),
      layers.node,
      problem,
      swap.node,
      device,
    ),
  );
  node.classList.add('editor');

  async function addOutput() {
    if (!spot) return;
    const [{ key, name }, channel] = [spot.entry, freeChannel(spot)];
    if (await plan.ask(`the new output of ${name}`, 'POST', `/${key}/outputs`, { channel }))
      plan.choose(plan.spots.find(({ entry, output }) => entry.key === key && output.channel === channel));
  }

  function show() {
    spot = plan.chosen;
    fields.show(spot);
    node.hidden = !spot;
    if (!spot) return;
    const { entry, output } = spot;
    setText(node.querySelector('h2') ?? node, `Number ${spot.ordinal}`);
    setText(lamp, condition(spot).word);
    setAttribute(lamp, 'data-state', condition(spot).lamp);
    setText(problem, describeProblem(output));
    setText(device, describeDevice(spot));
    layers.show(output);
    polarity.show(output.polarity);
    swap.show(entry, usableSpares(plan));
    chirp.disabled = !isPresent(entry);
    wiring.hidden = entry.speaker?.kind === 'phone';
    add.disabled = wiring.hidden || freeChannel(spot) > (entry.speaker?.channels ?? MAX_CHANNEL);
    add.title = add.disabled ? 'Its card has no free channel. A pair can be given one channel instead of two.' : '';
    remove.title = `Take ${spot.name} off the plan`;
  }

  return { node, show };
}
