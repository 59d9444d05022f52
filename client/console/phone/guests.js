import { call, explain } from '../../../common/web/control/api.js';
import { button, guardedButton, openDialog, panel } from '../../../common/web/control/controls.js';
import { notify } from '../../../common/web/control/notice.js';
import { element } from '../../../common/web/dom.js';
import { isRoom } from '../../../common/web/room_code.js';
import { speakersView } from '../speakers/view.js';

/** @type {(room: import('../room.js').Room, ownId: string) => void} */
function choosePhone(room, ownId) {
  const phones = room.roster.inSeatOrder().filter(({ id, kind, state }) => kind === 'phone' && state !== 'away' && id !== ownId);
  const rows = phones.map(({ id, name, seat }) => {
    const pass = async () => (await room.ask('POST', `/speakers/${id}/host`)) && dialog.close();
    return element('li', {}, button({ class: 'choice' }, pass, element('b', {}, name), element('small', {}, `Seat ${seat}`)));
  });
  const note = rows.length ? 'That phone gets these controls, and this one becomes a guest.' : 'No other phone is here.';
  const dialog = openDialog('Choose the next host', element('p', { class: 'quiet' }, note), element('ul', { class: 'choices' }, ...rows));
}

/** @type {(ownId: string) => import('../types.js').View} */
export const makeGuestsView = (ownId) => ({
  ...speakersView,
  label: 'Guests',
  make(room) {
    const speakers = speakersView.make(room);
    const pass = button({ 'aria-haspopup': 'dialog' }, () => choosePhone(room, ownId), 'Pass the role on');
    const end = guardedButton('End the room', () => call('DELETE', `api/rooms/${room.name}`).catch((error) => notify(explain(error))));
    const role = panel('Host', [], element('div', { class: 'stack' }, pass, end));
    return {
      node: element('div', { class: 'view' }, speakers.node, role),
      update(status) {
        speakers.update(status);
        role.hidden = !isRoom(room.name);
      },
    };
  },
});
