import { layerColour } from '../../../common/web/colours.js';
import { childrenByName, chooser, counted, panel, setPressed, toggle } from '../../../common/web/control/controls.js';
import { fader } from '../../../common/web/control/fader.js';
import { element, setText } from '../../../common/web/dom.js';

/** @type {Record<string, string>} */
const MODE_MEANINGS = {
  'build-up': 'Each speaker adds one layer',
  spread: 'All layers, shared out',
  pinned: 'As the floor plan has it',
};

/**
 * @param {import('../room.js').Room} room
 * @param {string} layer
 * @param {number} index
 */
function makeStrip(room, layer, index) {
  /** @param {object} change */
  const send = (change) => room.ask('PATCH', '/mix', { layer, ...change });
  const level = fader(`Level of ${layer}`, (value) => send({ level: value }));
  const mute = toggle({ class: 'button mute', 'aria-label': `Mute ${layer}` }, (muted) => send({ muted }), 'M');
  const solo = toggle({ class: 'button solo', 'aria-label': `Solo ${layer}` }, (on) => send({ solo: on }), 'S');
  const players = element('small');
  const node = element(
    'div',
    { class: 'strip' },
    element('div', { class: 'label' }, element('b', { title: layer }, layer), players),
    level.node,
    element('div', { class: 'switches' }, mute, solo),
  );
  node.style.setProperty('--colour', layerColour(index));
  return { node, level, mute, solo, players };
}

/**
 * @param {import('../room.js').Room} room
 * @returns {import('../types.js').Part}
 */
export function makeMixer(room) {
  const modes = chooser('Seat mode', { 'build-up': 'Build up', spread: 'Spread', pinned: 'Pinned' }, (mode) =>
    room.ask('PATCH', '', { mode }),
  );
  const meaning = element('span', { class: 'quiet aside' });
  const desk = element('div', { class: 'strips' });
  const stripsFor = childrenByName(desk, (layer, index) => makeStrip(room, layer, index));
  return {
    node: panel('Layers', [meaning, modes.node], desk),
    update({ mix, mode }) {
      const anySolo = mix.some(({ solo }) => solo);
      const players = room.roster.countPlayers();
      modes.show(mode);
      setText(meaning, MODE_MEANINGS[mode] ?? '');
      stripsFor(mix.map(({ layer }) => layer)).forEach((strip, index) => {
        const { layer, level, muted, solo } = mix[index];
        strip.level.show(level);
        setPressed(strip.mute, muted);
        setPressed(strip.solo, solo);
        const count = players.get(layer);
        setText(strip.players, !room.roster.isWhole ? '…' : count ? counted(count, 'speaker') : 'No speaker');
        strip.node.classList.toggle('silenced', muted || (anySolo && !solo));
      });
    },
  };
}
