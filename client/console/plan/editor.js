// The chosen spot's settings. Each is sent as it is changed, so that it can be judged by ear.
/** @import { Plan, Spot } from './state.js' */
import { button, chooser, field, guardedButton, panel, setAttribute } from '../../../common/web/control/controls.js';
import { icon } from '../../../common/web/control/icons.js';
import { element, setText } from '../../../common/web/dom.js';
import { makeLayerPicker } from './layers.js';
import { REACH_M } from './map.js';
import { condition, describeProblem, isPresent } from './state.js';
import { makeSwap, usableSpares } from './swap.js';

/** @type {(lowest: number, highest: number, placeholder?: string) => HTMLInputElement} */
const numberInput = (lowest, highest, placeholder = '') =>
  element('input', { type: 'number', step: 'any', min: String(lowest), max: String(highest), placeholder });

/** @param {Spot} spot */
function describeDevice({ entry, output: { channel } }) {
  const { speaker } = entry;
  const notes = [
    channel && `${entry.name}, ${Array.isArray(channel) ? `channels ${channel.join(' and ')}` : `channel ${channel}`}`,
    speaker?.id,
    speaker?.version && `version ${speaker.version}`,
    speaker?.trim_ms && `trim ${speaker.trim_ms} ms`,
  ];
  return notes.filter(Boolean).join(' · ');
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
  const inputs = {
    name: element('input', { required: '', maxlength: '64', autocomplete: 'off', autocapitalize: 'none' }),
    x: numberInput(-REACH_M, REACH_M),
    y: numberInput(-REACH_M, REACH_M),
    gain_db: numberInput(-60, 0, '0'),
    delay_ms: numberInput(0, 500, '0'),
    high_pass_hz: numberInput(0, 2000, 'Off'),
  };
  /** @type {Set<HTMLInputElement>} those that hold something that the server has not answered */
  const typed = new Set();
  const send = async (/** @type {object} */ changes) => spot && plan.change(spot, changes);
  const layers = makeLayerPicker(room, plan, (names) => send({ layers: names }));
  const polarity = chooser('Polarity', { normal: 'Normal', inverted: 'Inverted' }, (value) =>
    send({ polarity: value }),
  );
  const [lamp, device] = [element('span', { class: 'lamp' }), element('small')];
  const problem = element('p', { class: 'problem' });
  const swap = makeSwap(plan);
  const chirp = button({}, () => spot && identify(room, spot), icon('identify'), 'Identify');
  const remove = guardedButton('Unlist', () => spot && plan.ask('DELETE', `/${spot.entry.number}`));
  const close = button({ class: 'button square', 'aria-label': 'Close' }, () => plan.choose(undefined), icon('close'));
  const pair = (/** @type {Node[]} */ ...parts) => element('div', { class: 'pair' }, ...parts);
  const node = panel(
    'Chosen speaker',
    [lamp, close],
    element(
      'div',
      { class: 'stack' },
      problem,
      field('Name', inputs.name),
      layers.node,
      pair(field('Across in m', inputs.x), field('Down in m', inputs.y)),
      pair(field('Gain in dB', inputs.gain_db), field('Delay in ms', inputs.delay_ms)),
      pair(
        field('High-pass in Hz', inputs.high_pass_hz),
        element('div', { class: 'field' }, 'Polarity', polarity.node),
      ),
      swap.node,
      element('div', { class: 'inline' }, chirp, remove),
      device,
    ),
  );
  node.classList.add('editor');

  /** Undefined while only half of a position is there. @type {(key: string, input: HTMLInputElement) => object | undefined} */
  function changeOf(key, input) {
    if (key === 'name') return { name: input.value.trim() };
    if (key !== 'x' && key !== 'y') return { [key]: input.valueAsNumber || 0 };
    const given = [inputs.x.valueAsNumber, inputs.y.valueAsNumber].filter(Number.isFinite);
    return given.length === 1 ? undefined : { position: given.length ? given : null };
  }

  for (const [key, input] of Object.entries(inputs)) {
    input.addEventListener('input', () => typed.add(input));
    input.addEventListener('change', async () => {
      const [change, sent] = [input.reportValidity() && changeOf(key, input), input.value];
      if (!change) return;
      await send(change);
      if (input.value === sent)
        for (const each of 'position' in change ? [inputs.x, inputs.y] : [input]) typed.delete(each);
      show();
    });
  }

  function show() {
    if (plan.chosen?.key !== spot?.key) {
      // What is half typed belongs to the spot that it was typed for, and is sent on leaving its field.
      if (node.contains(document.activeElement)) /** @type {HTMLElement} */ (document.activeElement).blur();
      typed.clear();
    }
    spot = plan.chosen;
    node.hidden = !spot;
    if (!spot) return;
    const { entry, output } = spot;
    const [x, y] = output.position ?? ['', ''];
    const values = { ...output, name: spot.name, x, y, high_pass_hz: output.high_pass_hz || '' };
    for (const [key, input] of Object.entries(inputs)) {
      const text = String(values[/** @type {keyof typeof inputs} */ (key)]);
      if (!typed.has(input) && input.value !== text) input.value = text;
    }
    setText(node.querySelector('h2') ?? node, `Number ${spot.ordinal}`);
    setText(lamp, condition(entry).word);
    setAttribute(lamp, 'data-state', condition(entry).lamp);
    setText(problem, describeProblem(entry));
    problem.hidden = !entry.problem;
    setText(device, describeDevice(spot));
    layers.show(output.layers);
    polarity.show(output.polarity);
    swap.show(entry, usableSpares(plan));
    chirp.disabled = !isPresent(entry);
    remove.title = `Take ${entry.name} off the plan${entry.outputs.length > 1 ? ', with all its outputs' : ''}`;
  }

  return { node, show };
}
