/** @import { Car } from '../../../common/web/race/game.js' */
/** @import { HostRace } from '../../../common/web/race/types.js' */
import { button, counted, guardedButton, panel, setPressed, toggle } from '../../../common/web/control/controls.js';
import { icon } from '../../../common/web/control/icons.js';
import { notify } from '../../../common/web/control/notice.js';
import { element, setText } from '../../../common/web/dom.js';
import { dropDoubleTaps } from '../../../common/web/double_tap.js';
import { leaderboardTable, podium, resultsTable } from '../../../common/web/race/results.js';
import { slot } from '../../../common/web/race/slot.js';
import { makeCircuit } from './circuit.js';
import { makeLineup } from './lineup.js';
import { makeSettings } from './settings.js';
import { Watcher } from './watcher.js';

const PHASES = {
  off: 'Closed',
  lobby: 'Lobby',
  countdown: 'Countdown',
  race: 'Racing',
  'last-lap': 'Last lap',
  podium: 'Podium',
};
const RETRY_MS = 3000;

/** The server's results come with the podium; until then, the cars as they are seen.
 * @type {(race: HostRace, cars: Car[]) => HostRace['cars']} */
const standings = (race, cars) =>
  race.cars.map((entrant, lane) => {
    if (race.phase === 'podium') return entrant;
    if (['off', 'lobby', 'countdown'].includes(race.phase) || !cars[lane]) return { ...entrant, position: 0 };
    const { position, bestLapMs, finishMs } = cars[lane];
    return { ...entrant, position, best_lap_seconds: bestLapMs / 1000, seconds: finishMs / 1000 };
  });

/**
 * @param {import('../room.js').Room} room
 * @param {Watcher} watcher
 */
function makeParts(room, watcher) {
  const [settings, lineup] = [makeSettings(room), makeLineup(room)];
  const circuit = makeCircuit(watcher, lineup.point);
  const [steps, results, leaders] = ['race-steps', '', ''].map((name) => slot(element('div', { class: name })));
  const state = element('span', { class: 'quiet race-phase' });
  const sound = toggle({ class: 'button solo' }, (on) => watcher.setSound(on), 'Sound');
  const fill = () => circuit.node.requestFullscreen?.();
  const expand = button({ class: 'button square', 'aria-label': 'Full screen' }, fill, icon('expand'));
  const [open, abort, close] = Object.entries({ open: 'Open the lobby', abort: 'Abort', close: 'Close' }).map(
    ([action, label]) => button({}, () => room.ask('POST', `/race/${action}`), label),
  );
  const start = button({ class: 'button primary', 'aria-keyshortcuts': 'R' }, begin, 'Start');
  function begin() {
    // Nothing else would sound for the keyboard's players, or for a track with no screens.
    if (watcher.race?.settings.players || !room.roster.byId.size) watcher.setSound(true);
    room.ask('POST', '/race/start');
  }
  const clear = guardedButton('Clear', () => room.ask('DELETE', '/race/leaderboard'));
  const actions = element('div', { class: 'race-actions' }, sound, expand, open, close, abort, start);
  dropDoubleTaps('.race-actions, .race-list, .race-toggles');
  circuit.node.append(steps.node);
  const tables = element(
    'div',
    { class: 'race-tables' },
    panel('Standings', [], results.node),
    panel('Leaderboard', [clear], leaders.node),
  );
  return {
    nodes: [
      element('div', {}, panel('Race', [state], actions, circuit.node), tables),
      element('div', {}, settings.node, lineup.node),
    ],
    start,
    /** @param {HostRace} race */
    update(race) {
      const { phase, leaderboard, cars } = race;
      const isLive = !['off', 'lobby', 'podium'].includes(phase);
      setText(state, `${PHASES[phase]} · track ${race.track} · ${counted(race.laps, 'lap')}`);
      [start.disabled, abort.disabled] = [isLive, !isLive];
      [open.disabled, close.disabled] = [isLive || phase === 'lobby', isLive || phase === 'off'];
      clear.hidden = !leaderboard.length;
      steps.node.hidden = phase !== 'podium';
      steps.show(phase === 'podium' && cars.map(({ name, position }) => [name, position]), () => [podium(cars)]);
      leaders.show(leaderboard, () => [
        leaderboard.length ? leaderboardTable(leaderboard) : element('small', {}, 'Nobody has raced yet.'),
      ]);
      settings.update(race);
      lineup.update(race);
    },
    /** @type {(race: HostRace, nowMs: number) => void} */
    draw(race, nowMs) {
      const cars = standings(race, circuit.draw(race, nowMs));
      results.show(cars, () => [resultsTable('Driver', cars)]);
      setPressed(sound, watcher.sounds);
    },
  };
}

/** @type {import('../types.js').View} */
export const raceView = {
  id: 'race',
  label: 'Race',
  icon: 'race',
  make(room) {
    const node = element('div', { class: 'columns race-view' });
    /** @type {{watcher: Watcher, parts: ReturnType<typeof makeParts>} | undefined} */
    let loaded;
    let [loadAtMs, frame] = [0, 0];

    function showNews() {
      if (loaded && room.status) loaded.watcher.game.volume = room.status.muted ? 0 : room.status.volume;
      if (loaded) loaded.watcher.songId = room.status?.song_id;
      if (loaded?.watcher.race) loaded.parts.update(loaded.watcher.race);
    }

    async function load() {
      const watcher = await Watcher.load(showNews);
      loaded = { watcher, parts: makeParts(room, watcher) };
    }

    /** @param {number} nowMs */
    function draw(nowMs) {
      frame = requestAnimationFrame(draw);
      if (!loaded) return;
      const { watcher, parts } = loaded;
      watcher.follow(room.name);
      if (!watcher.race || !watcher.game.heat.length) return;
      if (!node.firstChild) node.append(...parts.nodes);
      parts.draw(watcher.race, nowMs);
    }

    return {
      node,
      update() {
        frame ||= requestAnimationFrame(draw);
        showNews();
        if (performance.now() < loadAtMs) return;
        loadAtMs = Infinity;
        load().catch(() => {
          loadAtMs = performance.now() + RETRY_MS;
          notify('The race did not load. Trying again.');
        });
      },
      leave() {
        cancelAnimationFrame(frame);
        frame = 0;
        loaded?.watcher.follow('');
      },
      keys: { r: () => loaded?.parts.start.click() },
    };
  },
};
