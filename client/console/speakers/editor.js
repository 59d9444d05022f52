import { button, chooser, field, form, guardedButton, openDialog } from '../../../common/web/control/controls.js';
import { fader } from '../../../common/web/control/fader.js';
import { icon } from '../../../common/web/control/icons.js';
import { element } from '../../../common/web/dom.js';

const SIDES = { left: 'Left', both: 'Both', right: 'Right' };

/**
 * The dialog for one speaker. Nothing changes until Save, which sends only what the host has changed, since the guest may
 * be changing things too.
 * @param {import('../room.js').Room} room
 * @param {string} id
 */
export function openEditor(room, id) {
  const speaker = room.roster.byId.get(id);
  if (!speaker) return;
  const path = `/speakers/${id}`;
  const seats = String(room.roster.byId.size);
  const inputs = {
    name: element('input', { value: speaker.name, required: '', autocomplete: 'off' }),
    seat: element('input', { value: String(speaker.seat), required: '', type: 'number', min: '1', max: seats }),
    trim_ms: element('input', { value: String(speaker.trim_ms), required: '', type: 'number', step: 'any' }),
  };
  Object.assign(inputs.trim_ms, { min: '-1000', max: '1000' });
  /** @type {{volume?: number, side?: string}} */
  const chosen = {};
  const sides = chooser('Side', SIDES, (side) => sides.show((chosen.side = side)));
  sides.show(speaker.side ?? 'both');
  const volume = fader('Volume', async (value) => volume.show((chosen.volume = value)));
  volume.show(speaker.volume);

  async function save() {
    const changes = Object.entries(inputs)
      .filter(([, input]) => input.value !== input.defaultValue)
      .map(([key, input]) => [key, input.type === 'number' ? input.valueAsNumber : input.value.trim()]);
    if (await room.ask('PATCH', path, { ...chosen, ...Object.fromEntries(changes) })) dialog.close();
  }

  const dialog = openDialog(
    `Speaker in seat ${speaker.seat}`,
    form(
      'stack',
      save,
      field('Name', inputs.name),
      element('div', { class: 'inline' }, field('Seat', inputs.seat), field('Trim in ms', inputs.trim_ms)),
      element(
        'small',
        {},
        'It changes places with whoever has that seat. A negative trim plays earlier: about −200 for Bluetooth.',
      ),
      element('div', { class: 'field' }, 'Volume', volume.node),
      element('div', { class: 'field' }, 'Its side of an ordinary stereo song', sides.node),
      element(
        'div',
        { class: 'inline' },
        guardedButton('Remove', async () => (await room.ask('DELETE', path)) && dialog.close()),
        button({}, () => room.ask('POST', `${path}/identify`), icon('identify'), 'Identify'),
        element('button', { class: 'button primary' }, 'Save'),
      ),
    ),
  );
}
