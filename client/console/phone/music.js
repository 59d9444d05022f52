import { element } from '../../../common/web/dom.js';
import { makeDeck } from '../deck.js';
import { makeQueue } from '../queue/panel.js';
import { makeLibrary } from '../stage/library.js';
import { makeMixer } from '../stage/mixer.js';
import { makePads } from '../stage/pads.js';
import { makeOwnSongs } from './own_songs.js';

/** @type {import('../types.js').View} */
export const musicView = {
  id: 'music',
  label: 'Music',
  icon: 'songs',
  make(room) {
    const parts = [makeDeck, makePads, makeLibrary, makeOwnSongs, makeQueue, makeMixer].map((make) => make(room));
    return {
      node: element('div', { class: 'view' }, ...parts.map(({ node }) => node)),
      update: (status) => parts.forEach((part) => part.update(status)),
      tick: (status) => parts.forEach((part) => part.tick?.(status)),
    };
  },
};
