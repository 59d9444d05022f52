// The typed settings of a spot.
/** @import { Plan, Spot } from './state.js' */
import { field } from '../../../common/web/control/controls.js';
import { notify } from '../../../common/web/control/notice.js';
import { element } from '../../../common/web/dom.js';
import { isWithin, makeTyped } from '../typed.js';
import { REACH_M } from './map.js';
import { channelsOf } from './state.js';

const MAX_NAME_BYTES = 64;
export const MAX_CHANNEL = 64;

/**
 * @typedef {object} Field
 * @property {string[]} labels one for each of its inputs
 * @property {string} rule what it takes, in the field's own words
 * @property {(spot: Spot) => (string | number)[]} show
 * @property {(texts: string[]) => object | false} read the change, or false if the texts break the rule
 * @property {boolean} [isText]
 * @property {string} [placeholder]
 */

/** @param {string} name */
const fits = (name) => new TextEncoder().encode(name).length <= MAX_NAME_BYTES;

/** @satisfies {Record<string, Field>} */
const FIELDS = {
  speaker: {
    labels: ['Name'],
    rule: `A name has from 1 to ${MAX_NAME_BYTES} letters, or fewer if they have accents.`,
    show: ({ entry }) => [entry.name],
    read: ([name]) => name !== '' && fits(name) && { name },
    isText: true,
  },
  output: {
    labels: ['Output'],
    rule: `An output’s name has up to ${MAX_NAME_BYTES} letters.`,
    show: ({ output }) => [output.name ?? ''],
    read: ([name]) => fits(name) && { name: name || null },
    isText: true,
    placeholder: 'No name',
  },
  group: {
    labels: ['Group'],
    rule: `A group’s name has up to ${MAX_NAME_BYTES} letters.`,
    show: ({ output }) => [output.group ?? ''],
    read: ([name]) => fits(name) && { group: name || null },
    isText: true,
    placeholder: 'None',
  },
  channel: {
    labels: ['Channels'],
    rule: `Give one channel from 1 to ${MAX_CHANNEL}, or two for a stereo pair, as in 3, 4.`,
    show: ({ output }) => [channelsOf(output).join(', ')],
    read([text]) {
      const found = /^(\d+)(?:(?:[\s,;&+/–-]|and)+(\d+))?$/.exec(text)?.slice(1).filter(Boolean) ?? [];
      const isGood = found.length > 0 && found.every((each) => isWithin(each, 1, MAX_CHANNEL));
      return isGood && { channel: found.length > 1 ? found.map(Number) : Number(found[0]) };
    },
    isText: true,
  },
  position: {
    labels: ['Across in m', 'Down in m'],
    rule: `A position has two numbers from −${REACH_M} to ${REACH_M}. Empty both to take it off the floor.`,
    show: ({ output }) => output.position ?? ['', ''],
    read(texts) {
      if (!texts.join('')) return { position: null };
      return texts.every((text) => text && isWithin(text, -REACH_M, REACH_M)) && { position: texts.map(Number) };
    },
  },
  gain: {
    labels: ['Gain in dB'],
    rule: 'The gain is from −60 to 0 dB.',
    show: ({ output }) => [output.gain_db],
    read: ([text]) => isWithin(text, -60, 0) && { gain_db: Number(text) },
  },
  delay: {
    labels: ['Delay in ms'],
    rule: 'The delay is from 0 to 500 ms.',
    show: ({ output }) => [output.delay_ms],
    read: ([text]) => isWithin(text, 0, 500) && { delay_ms: Number(text) },
  },
  highPass: {
    labels: ['High-pass in Hz'],
    rule: 'The high-pass is from 20 to 2,000 Hz, or empty for none.',
    show: ({ output }) => [output.high_pass_hz || ''],
    read: ([text]) => (Number(text) === 0 || isWithin(text, 20, 2000)) && { high_pass_hz: Number(text) },
    placeholder: 'Off',
  },
};

/** @param {Plan} plan */
export function makeFields(plan) {
  /** @type {Spot | undefined} */
  let spot;

  /** @param {Field} kind */
  function make(kind) {
    const type = kind.isText ? { type: 'text', autocapitalize: 'none' } : { type: 'number', step: 'any' };
    const attributes = { ...type, autocomplete: 'off', placeholder: kind.placeholder ?? '' };
    const inputs = kind.labels.map(() => element('input', /** @type {{}} */ (attributes)));
    const typed = makeTyped(inputs, {
      saved: () => spot && kind.show(spot),
      read: kind.read,
      save: (changes) => spot && (kind === FIELDS.speaker ? plan.changeSpeaker(spot, changes) : plan.change(spot, changes)),
      refuse: () => notify(`Not saved. ${kind.rule}`),
    });
    return { nodes: inputs.map((input, index) => field(kind.labels[index], input)), ...typed };
  }

  const fields = Object.fromEntries(Object.entries(FIELDS).map(([key, kind]) => [key, make(kind)]));
  return {
    /** @param {keyof typeof FIELDS} key */
    nodes: (key) => fields[key].nodes,
    /** @param {Spot | undefined} chosen */
    show(chosen) {
      if (spot && plan.follow(spot).key !== chosen?.key) for (const each of Object.values(fields)) each.leave();
      spot = chosen;
      for (const each of Object.values(fields)) each.show();
    },
  };
}
