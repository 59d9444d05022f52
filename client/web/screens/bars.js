// Where the music is in its arrangement, and what comes next.
import { byId, element, setText } from '../../../common/web/dom.js';

const MAX_CELLS = 16; // a longer arrangement is one plain strip, as is a song with no tempo
const STEPS_WITHOUT_TEMPO = 200;

/** @typedef {import('../../../common/web/core.js').View} View */
/** @typedef {import('../speaker/downloads.js').Downloads} Songs */

/** @param {number} seconds */
const clockTime = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, '0')}`;

/** Bars while it is far off, then the beats of the last one. @param {View} view */
function countdown({ beatsToNext, beatsPerBar, beatS }) {
  if (!beatsPerBar) return clockTime(Math.ceil(beatsToNext * beatS));
  const beats = Math.ceil(beatsToNext);
  return beats > beatsPerBar ? `${Math.ceil(beats / beatsPerBar)} bars` : String(beats);
}

/** @type {(view: View, songs: Songs) => string} */
function describeComing(view, songs) {
  const next = songs.withId(view.nextSongId);
  if (!next) return '';
  const name = view.nextSongId === view.songId ? next.arrangements[view.nextArrangement] : next.title;
  return `${view.nextPlaying ? name : 'stop'} in ${countdown(view)}`;
}

export class Bars {
  #strip = byId('bars');
  #arrangement = byId('arrangement');
  #coming = byId('coming');
  #shown = '';

  /** @type {(view: View, songs: Songs) => void} */
  show(view, songs) {
    const { playing, beat, beats, beatsPerBar, beatS } = view;
    const name = songs.withId(view.songId).arrangements[view.arrangement];
    const time = `${clockTime(beat * beatS)} of ${clockTime(beats * beatS)}`;
    setText(this.#arrangement, playing && !beatsPerBar ? time : name);
    setText(this.#coming, describeComing(view, songs));

    const steps = beatsPerBar ? beats : STEPS_WITHOUT_TEMPO;
    const filled = playing ? (Math.floor((beat / beats) * steps) + 1) / steps : 0;
    const bars = beatsPerBar ? beats / beatsPerBar : 1;
    const cells = playing ? (bars > MAX_CELLS ? 1 : bars) : this.#strip.children.length || 1;
    if (this.#shown === `${filled} ${cells}`) return;
    this.#shown = `${filled} ${cells}`;
    const place = beatsPerBar ? `Bar ${Math.floor(beat / beatsPerBar) + 1} of ${bars}` : time;
    this.#strip.setAttribute('aria-label', playing ? place : 'Not playing');
    this.#strip.replaceChildren(
      ...Array.from({ length: cells }, (_, index) => {
        const cell = element('i');
        cell.style.setProperty('--filled', String(Math.max(0, Math.min(1, filled * cells - index))));
        return cell;
      }),
    );
  }
}
