// Each speaker's measured delay, and what a slow one costs.
/** @import { TunedOutput } from './types.js' */
import { childrenByName, setAttribute, setPressed, toggle } from '../../../common/web/control/controls.js';
import { element, setText } from '../../../common/web/dom.js';

/** By state: a word, its lamp, and what to do. @type {Record<string, [string, string, string?]>} */
const STATES = {
  measured: ['In tune', 'good'],
  measuring: ['Measuring', 'wait'],
  unmeasured: ['Not measured', 'off'],
  unheard: ['Not heard', 'bad', 'It is too far from the microphone, or turned down.'],
  faint: ['Too faint', 'wait', 'Its direct sound is hard to tell from an echo. Bring it closer, or clear the way.'],
  unsteady: ['Unsteady', 'wait', 'Its delay changed while it was measured.'],
  carried: ['On the move', 'wait', 'It seems to be carried about, so its delay is left alone.'],
  muted: ['Not measured', 'off', 'It is muted, or its volume is 0.'],
  away: ['Not measured', 'off', 'It is away.'],
  joining: ['Not measured', 'off', 'It is still joining.'],
  too_old: ['Not measured', 'off', 'Its tutti-speaker is too old.'],
};

/** @param {number} ms */
const formatMs = (ms) =>
  `${ms
    .toFixed(1)
    .replace(/^-0\.0$/, '0.0')
    .replace('-', '−')} ms`;

/** @param {TunedOutput} output */
const nameOf = ({ name, output, of_outputs: count, output_name: own }) =>
  count > 1 ? `${name}: ${own ?? output}` : name;

/** @param {TunedOutput} output */
function describeCost({ slow, left_out: isLeftOut, delay_ms: delayMs }) {
  if (isLeftOut) return 'Nobody waits for it. It stays in tune, and may come in late at a change.';
  if (!slow) return '';
  return `Every change of the music, in a race too, waits up to ${Math.round(delayMs ?? 0)} ms longer for it.`;
}

/** @param {(id: string, isLeftOut: boolean) => unknown} onLeaveOut */
export function makeResults(onLeaveOut) {
  const body = element('tbody');
  const headings = ['Speaker', 'Delay', 'Confidence', 'State'].map((text) => element('th', { scope: 'col' }, text));
  const node = element('table', { class: 'tuned' }, element('thead', {}, element('tr', {}, ...headings)), body);

  const rowsFor = childrenByName(body, (key) => {
    const [name, added, delay, confidence] = [element('b'), element('small'), element('td'), element('td')];
    const [lamp, note] = [element('span', { class: 'lamp' }), element('small')];
    const leaveOut = toggle({ class: 'button solo' }, (on) => onLeaveOut(key.split('/')[0], on), 'Leave out');
    const state = element('td', {}, element('div', {}, element('div', {}, lamp, note), leaveOut));
    return {
      node: element('tr', {}, element('th', { scope: 'row' }, name, added), delay, confidence, state),
      /** @param {TunedOutput} output */
      show(output) {
        const [word, colour, advice] = STATES[output.state] ?? STATES.unmeasured;
        const clarity = output.clarity_db ? ` · ${output.clarity_db} dB` : '';
        setText(name, nameOf(output));
        setText(
          added,
          output.added_ms
            ? `set ${formatMs(Math.abs(output.added_ms))} ${output.added_ms > 0 ? 'later' : 'earlier'} on top`
            : '',
        );
        setText(delay, output.delay_ms === null ? '–' : formatMs(output.delay_ms));
        setText(confidence, output.confidence ? `${output.confidence === 'sure' ? 'Sure' : 'Rough'}${clarity}` : '–');
        setAttribute(confidence, 'title', 'How reliable the measurement is, and how much louder the speaker was than the room’s noise');
        setText(lamp, word);
        setAttribute(lamp, 'data-state', colour);
        setText(note, [advice, describeCost(output)].filter(Boolean).join(' '));
        leaveOut.hidden = !output.slow && !output.left_out;
        setPressed(leaveOut, output.left_out);
        setAttribute(leaveOut, 'aria-label', `Leave out ${output.name}`);
      },
    };
  });

  return {
    node,
    /** @param {TunedOutput[]} outputs */
    show(outputs) {
      node.hidden = !outputs.length;
      rowsFor(outputs.map(({ id, output }) => `${id}/${output}`)).forEach((row, index) => row.show(outputs[index]));
    },
  };
}
