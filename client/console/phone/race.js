// The phone draws the race itself, so this has only the console's settings and line-up.
import { button } from '../../../common/web/control/controls.js';
import { element } from '../../../common/web/dom.js';
import { dropDoubleTaps } from '../../../common/web/double_tap.js';
import { makeLineup } from '../race/lineup.js';
import { makeSettings } from '../race/settings.js';

/** @type {import('../types.js').View} */
export const raceView = {
  id: 'race',
  label: 'Race',
  icon: 'race',
  make(room) {
    const parts = [makeLineup(room), makeSettings(room, { hasKeyboard: false })];
    const [close, abort] = Object.entries({ close: 'Close', abort: 'Abort' }).map(([action, label]) =>
      button({}, () => room.ask('POST', `/race/${action}`), label),
    );
    const start = button({ class: 'button primary' }, () => room.ask('POST', '/race/start'), 'Start a race');
    const lobby = button({}, () => room.ask('POST', '/race/open'), 'Open the lobby');
    dropDoubleTaps('.at-hand, .race-list, .race-toggles');
    return {
      node: element('div', { class: 'view' }, lobby, ...parts.map(({ node }) => node), element('div', { class: 'at-hand' }, close, abort, start)),
      update() {
        const race = room.watchRace();
        const phase = race?.phase ?? 'off';
        const isLive = !['off', 'lobby', 'podium'].includes(phase);
        [start.disabled, lobby.disabled] = [isLive, isLive || phase === 'lobby'];
        [close.hidden, abort.hidden] = [isLive, !isLive];
        close.disabled = phase === 'off';
        if (race) parts.forEach((part) => part.update(race));
      },
    };
  },
};
