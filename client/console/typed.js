// Inputs that hold one setting between them. It is sent as it is changed, and one that is not saved gives way to what is.
import { element } from '../../common/web/dom.js';

/** @type {(text: string, lowest: number, highest: number) => boolean} */
export const isWithin = (text, lowest, highest) => Number(text) >= lowest && Number(text) <= highest;

/** @type {(text: string, lowest: number, highest: number) => boolean} */
export const isWholeWithin = (text, lowest, highest) => Number.isInteger(Number(text)) && isWithin(text, lowest, highest);

/** @param {Record<string, string>} [attributes] */
export const numberInput = (attributes) =>
  element('input', { type: 'number', step: 'any', autocomplete: 'off', ...attributes });

/**
 * @template {object} Change
 * @param {HTMLInputElement[]} inputs
 * @param {object} setting
 * @param {() => (string | number)[] | undefined} setting.saved a value for each input, unless there is nothing to set
 * @param {(texts: string[]) => Change | false} setting.read the change, or false if the texts break a rule
 * @param {(change: Change) => unknown} setting.save may return a promise
 * @param {() => void} setting.refuse tells the host of that rule
 */
export function makeTyped(inputs, { saved, read, save, refuse }) {
  const texts = () => inputs.map(({ value, validity }) => (validity.badInput ? 'NaN' : value.trim()));
  /** It holds something that the server has not answered; something that has not been sent. */
  let [isTyped, isUnsent] = [false, false];

  function show() {
    if (isTyped) return;
    saved()?.forEach((value, i) => inputs[i].value === String(value) || (inputs[i].value = String(value)));
  }

  /** @param {boolean} isFinal false while the other half of a pair may be yet to come */
  async function send(isFinal) {
    if (!isUnsent || !saved()) return;
    const change = read(texts());
    if (!change && !isFinal) return;
    isUnsent = false;
    if (change) await save(change);
    else refuse();
    isTyped = isUnsent;
    show();
  }

  for (const input of inputs) {
    input.addEventListener('input', () => (isTyped = isUnsent = true));
    input.addEventListener('change', () => send(false));
    input.addEventListener('keydown', ({ key }) => key === 'Enter' && send(true));
    input.addEventListener('blur', ({ relatedTarget }) => send(!inputs.some((each) => each === relatedTarget)));
  }
  return {
    show,
    /** Call it before the inputs come to stand for something else, since what is half typed was not meant for that. */
    leave() {
      send(true);
      isTyped = false;
    },
  };
}
