// The screen of a phone that has a seat.
import { layerColour } from '../../../common/web/colours.js';
import { ownLayers, SONG_RATE } from '../../../common/web/core.js';
import { byId, element, setText } from '../../../common/web/dom.js';
import { Bars } from './bars.js';
import { notice } from './messages.js';
import { Picture } from './picture.js';

const FLASHES = 3;
const FLASH_S = 0.4; // as the core's chirps are spaced, and under three a second

/** @typedef {import('../../../common/web/core.js').View} View */

export class Playing {
  root = byId('playing');
  colour = '';
  #ink = getComputedStyle(document.body).getPropertyValue('--ink');
  #picture = new Picture(byId('picture', HTMLCanvasElement));
  #bars = new Bars();
  #layersShown = '';
  #core;
  #follower;

  /**
   * @param {import('../../../common/web/core.js').Core} core
   * @param {import('../speaker/follower.js').Follower} follower
   */
  constructor(core, follower) {
    this.#core = core;
    this.#follower = follower;
  }

  /** What changes seldom. @param {View} view */
  show(view) {
    const { state, songs, progress } = this.#follower;
    if (!state) return;
    const song = songs.withId(view.songId);
    setText(byId('seat'), `Seat ${view.seat}`);
    setText(byId('own-name'), state.speaker.name);
    setText(byId('song'), song.title);
    setText(byId('notice'), notice(this.#follower, view));
    const own = ownLayers(view);
    setText(byId('download'), own.length && progress < 1 ? `Loading ${Math.floor(100 * progress)}%` : '');
    const taken = state.session.mode === 'build-up' ? state.session.taken : song.layers.length;
    byId('waiting').hidden = state.session.mode === 'pinned';
    this.#showLayers(song.layers, own, taken);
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

  /** @type {(names: string[], own: number[], taken: number) => void} */
  #showLayers(names, own, taken) {
    const shown = JSON.stringify([names, own, taken]);
    if (shown === this.#layersShown) return;
    this.#layersShown = shown;

    const title = own.length > 1 && own.length === names.length ? 'all layers' : own.map((i) => names[i]).join(' + ');
    setText(byId('layer'), title);
    byId('layer').style.setProperty('--letters', String(title.length || 1));
    this.colour = layerColour(own[0] ?? 0);
    document.body.style.setProperty('--layer', this.colour);

    const kinds = names.map((_, layer) => (own.includes(layer) ? 'own' : layer < taken ? 'taken' : 'waiting'));
    const spoken = { own: 'yours', taken: 'playing', waiting: 'waiting for a phone' };
    byId('layers').replaceChildren(
      ...kinds.map((kind, i) => element('li', { class: kind, 'aria-label': `${names[i]}: ${spoken[kind]}` }, names[i])),
    );
    const waiting = kinds.filter((kind) => kind === 'waiting').length;
    setText(byId('waiting'), waiting ? `${waiting} waiting for a phone` : 'Every layer has a phone');
  }
}
