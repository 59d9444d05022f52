// The screen of a phone that has a part in a race.
/** @import { GuestRace } from '../../../common/web/race/types.js' */
/** @import { Door } from './door.js' */
import { element, setText } from '../../../common/web/dom.js';
import { Engines } from '../../../common/web/race/engines.js';
import { Game } from '../../../common/web/race/game.js';
import { Hud } from '../../../common/web/race/hud.js';
import { Picture } from '../../../common/web/race/picture.js';
import { Lobby } from './lobby.js';
import { drawEdgeMarks, drawPointer } from './marks.js';
import { Podium } from './podium.js';
import { watchThumb } from './thumb.js';

const EVERY_CAR = 0xff; // the core drives only those that are this phone's
const STILL_DRIVING_MS = 1000; // a thumb that is still tapping must not press a button

function loadStyle() {
  const link = element('link', { rel: 'stylesheet', href: new URL('./screen.css', import.meta.url).href });
  document.head.append(link);
  link.addEventListener('error', () => link.remove());
  return new Promise((resolve, reject) => Object.assign(link, { onload: resolve, onerror: reject }));
}

/** @type {(race: GuestRace, isConnected: boolean) => string} */
function notice({ phase, you }, isConnected) {
  if (!isConnected) return 'Reconnecting…';
  if (you.lane || phase === 'lobby' || phase === 'podium') return '';
  return you.queue ? 'You sit this one out' : you.drives_next ? 'You drive next' : '';
}

/** @type {(state: import('../speaker/protocol.js').State | null, frame: number) => string | undefined} */
function songAt(state, frame) {
  const entries = /** @type {{start: number, song: string}[]} */ (state?.session.timeline ?? []);
  return (entries.filter(({ start }) => start <= frame).pop() ?? entries[0])?.song;
}

export class RaceScreen {
  root = element('main', { id: 'race', class: 'race', hidden: '' });
  #hud = new Hud();
  #notice = element('p', { class: 'notice', role: 'status' });
  #liveAtMs = -Infinity;
  #door;
  #game;
  #picture;
  #lobby;
  #podium;

  /** @param {Door} door */
  static async open(door) {
    const { core, follower, output } = door;
    /** A phone that shows something else does not drive. @param {BufferSource} bytes */
    const send = (bytes) => {
      if (!screen.root.hidden) follower.link.sendRaw(bytes);
    };
    const [game] = await Promise.all([Game.load({ send, frameAt: core.call.clock_frame_at }), loadStyle()]);
    const screen = new RaceScreen(door, game);
    const findSong = () => (door.race ? songAt(follower.state, core.call.clock_frame_at(performance.now())) : undefined);
    Engines.start(game, './', () => (screen.root.hidden ? null : output.effects), findSong);
    return screen;
  }

  /**
   * @param {Door} door
   * @param {Game} game
   */
  constructor(door, game) {
    this.#door = door;
    this.#game = game;
    this.#picture = new Picture(game);
    this.#lobby = new Lobby(door);
    this.#podium = new Podium(door);
    this.root.append(this.#picture.node, this.#hud.node, this.#lobby.node, this.#podium.node, this.#notice);
    document.body.append(this.root);
    door.follower.takeBinary = (bytes) => game.take(bytes);
    watchThumb(this.root, (held) => game.hold(held ? EVERY_CAR : 0));
  }

  get isReady() {
    return this.#game.heat.length > 0;
  }

  /** @param {number} nowMs */
  draw(nowMs) {
    const { race, follower } = this.#door;
    if (!race) return;
    const game = this.#game;
    const { screen, live } = game.heat;
    const [lane] = game.ownLanes;
    const moment = game.look(nowMs);
    if (screen >= 0) this.#picture.show(game.screenBox(screen), moment.cars, nowMs);
    else this.#picture.chase(lane ?? 0, moment.cars, nowMs);
    if (screen >= 0 && race.phase !== 'podium' && moment.beats < 0) drawEdgeMarks(this.#picture, game);
    if (live && lane !== undefined) drawPointer(this.#picture, lane, moment, nowMs);

    this.#hud.node.hidden = !live;
    if (live) this.#hud.show(race, moment, lane === undefined ? null : { lane, held: game.thumbs > 0, control: '' });
    const startsInS = Math.ceil((race.starts_in_seconds ?? NaN) - (performance.now() - this.#door.raceAtMs) / 1000);
    this.#lobby.show(race, game.heat.screenCount, Math.max(0, startsInS));
    this.#podium.show(race, Math.max(0, startsInS));
    if (live) this.#liveAtMs = nowMs;
    for (const { node } of [this.#lobby, this.#podium])
      node.toggleAttribute('inert', !follower.connected || nowMs - this.#liveAtMs < STILL_DRIVING_MS);
    setText(this.#notice, notice(race, follower.connected));
  }
}
