/** @import { HostRace } from '../../../common/web/race/types.js' */
import { chooser, panel, setPressed, toggle } from '../../../common/web/control/controls.js';
import { element } from '../../../common/web/dom.js';
import { PLAYER_KEYS } from './circuit.js';

/** @param {number[]} values */
const numbered = (values) => Object.fromEntries(values.map((value) => [value, String(value)]));

/** @param {import('../room.js').Room} room */
export function makeSettings(room, { hasKeyboard = true } = {}) {
  const change = (/** @type {object} */ settings) => room.ask('PATCH', '/race', settings);
  /** @type {(label: string, key: 'laps' | 'cars' | 'players' | 'difficulty', labels: Record<string, string>) => any} */
  const setting = (label, key, labels) => {
    const { node, show } = chooser(label, labels, (value) => change({ [key]: key === 'difficulty' ? value : +value }));
    return { key, show, node: element('div', { class: 'field' }, label, node) };
  };
  const choosers = [
    setting('Laps', 'laps', { 0: 'Auto', ...numbered([1, 2, 3, 5, 10]) }),
    setting('Difficulty', 'difficulty', { easy: 'Easy', normal: 'Normal', hard: 'Hard' }),
    setting('Cars, with the computer’s', 'cars', numbered([1, 2, 3, 4, 5, 6, 7, 8])),
    ...(hasKeyboard ? [setting('Players on this keyboard', 'players', numbered([0, 1, 2, 3, 4]))] : []),
  ];
  const keys = element('small', {}, `Their keys, in order: ${Object.values(PLAYER_KEYS).join(' · ')}`);
  keys.hidden = !hasKeyboard;
  let track = 0;
  const keep = toggle({ class: 'button solo' }, (on) => change({ track: on ? track : 0 }), 'Keep this track');
  const repeat = toggle(
    { class: 'button solo', title: 'Start heats by themselves' },
    (on) => change({ repeat: on }),
    'Repeat',
  );
  const toggles = element('div', { class: 'inline race-toggles' }, keep, repeat);
  const earTest = element(
    'small',
    {},
    'Cars behind a listener are muffled. Hear why in the ',
    element('a', { href: '../ear-test/', target: '_blank' }, 'ear test'),
    '.',
  );
  const rows = [...choosers.map(({ node }) => node), keys, toggles, earTest];
  return {
    node: panel('Settings', [], element('div', { class: 'stack' }, ...rows)),
    /** @param {HostRace} race */
    update(race) {
      const { settings } = race;
      ({ track } = race);
      for (const { key, show } of choosers) show(String(settings[/** @type {keyof typeof settings} */ (key)]));
      setPressed(keep, settings.track > 0);
      setPressed(repeat, settings.repeat);
    },
  };
}
