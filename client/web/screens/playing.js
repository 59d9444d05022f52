// The screen of a phone that has a seat.
import { layerColour } from '../../../common/web/colours.js';
import { ownLayers, SONG_RATE } from '../../../common/web/core.js';
import { byId, element, setText } from '../../../common/web/dom.js';
import { describeSession } from '../session_name.js';
import { Bars } from './bars.js';
import { Credits } from './credits.js';
import { notice } from './messages.js';
import { News } from './news.js';
import { Picture } from './picture.js';

const FLASHES = 3;
const FLASH_S = 0.4; // as the core's chirps are spaced, and under three a second

/** @typedef {import('../../../common/web/core.js').View} View */

const SPOKEN = { own: 'yours', taken: 'playing', muted: 'muted by the host', waiting: 'waiting for a phone' };

/**
 * What can be heard of each layer. A phone that is turned off has none of its own.
 * @type {(names: string[], own: number[], state: import('../speaker/protocol.js').State) => (keyof SPOKEN)[]}
 */
function sortLayers(names, own, { session, speaker }) {
  const isOn = !speaker.muted && speaker.volume > 0;
  const taken = session.mode === 'build-up' || !session.taken ? session.taken : names.length;
  return names.map((_, layer) => {
    if (isOn && own.includes(layer)) return 'own';
    if (layer >= taken) return 'waiting';
    return session.levels?.[layer] === 0 ? 'muted' : 'taken';
  });
}

export class Playing {
  root = byId('playing');
  colour = '';
  #ink = getComputedStyle(document.body).getPropertyValue('--ink');
  #picture = new Picture(byId('picture', HTMLCanvasElement));
  #bars = new Bars();
  #credits = new Credits();
  #layersShown = '';
  #core;
  #follower;
  #news;

  /**
   * @param {import('../../../common/web/core.js').Core} core
   * @param {import('../speaker/follower.js').Follower} follower
   */
  constructor(core, follower) {
    this.#core = core;
    this.#follower = follower;
    this.#news = new News(follower);
  }

  /** What changes seldom. @param {View} view */
  show(view) {
    const { state, songs, progress } = this.#follower;
    if (!state) return;
    const song = songs.withId(view.songId);
    setText(byId('seat'), `Seat ${state.speaker.seat}`);
    setText(byId('session'), describeSession(state.session.name));
    setText(byId('own-name'), state.speaker.name);
    byId('in-tune').hidden = !state.speaker.tuning?.in_tune;
    this.#credits.show(song);
    setText(byId('notice'), notice(this.#follower, view, this.#news));
    const own = ownLayers(view);
    setText(byId('download'), own.length && progress < 1 ? `Loading ${Math.floor(100 * progress)}%` : '');
    byId('waiting').hidden = state.session.mode === 'pinned';
    this.colour = layerColour(own[0] ?? 0);
    this.#showLayers(song.layers, sortLayers(song.layers, own, state));
  }

  /** What moves. @param {number} nowMs */
  draw(nowMs) {
    const view = this.#core.view(nowMs);
    if (!view) return;
    const flashes = (view.serverS - (this.#follower.state?.speaker.identify ?? -Infinity) / SONG_RATE) / FLASH_S;
    const inverted = flashes >= 0 && flashes < FLASHES && (this.#picture.isStill || flashes % 1 < 0.5);
    const [paper, ink] = inverted ? [this.#ink, this.colour] : [this.colour, this.#ink];
    this.root.classList.toggle('inverted', inverted);
    this.#bars.show(view, this.#follower.songs);
    this.#picture.draw(view, this.#core.wave(nowMs), { paper, ink });
  }

  /** @type {(names: string[], kinds: (keyof SPOKEN)[]) => void} */
  #showLayers(names, kinds) {
    const shown = JSON.stringify([names, kinds, this.colour]);
    if (shown === this.#layersShown) return;
    this.#layersShown = shown;

    const own = names.filter((_, layer) => kinds[layer] === 'own');
    const title = own.length > 1 && own.length === names.length ? 'all layers' : own.join(' + ') || 'silent';
    setText(byId('layer'), title);
    byId('layer').style.setProperty('--letters', String(title.length));
    document.body.style.setProperty('--layer', this.colour);
    byId('layers').replaceChildren(
      ...kinds.map((kind, i) => element('li', { class: kind, 'aria-label': `${names[i]}: ${SPOKEN[kind]}` }, names[i])),
    );
    const waiting = kinds.filter((kind) => kind === 'waiting').length;
    setText(byId('waiting'), waiting ? `${waiting} waiting for a phone` : 'Every layer has a phone');
  }
}
