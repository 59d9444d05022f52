import { element } from '../../../common/web/dom.js';
import { makeDeck } from '../deck.js';
import { makeQueue } from '../queue/panel.js';
import { makeCuePads } from '../stage/cues.js';
import { makeLibrary } from '../stage/library.js';
import { makeMixer } from '../stage/mixer.js';
import { makePads } from '../stage/pads.js';
import { makeScenePads } from '../stage/scenes.js';
import { makeOwnSongs } from './own_songs.js';

/** @type {import('../types.js').View} */
export const musicView = {
  id: 'music',
  label: 'Music',
  icon: 'songs',
  make(room) {
    const makers = [makeDeck, makePads, makeCuePads, makeScenePads, makeLibrary, makeOwnSongs, makeQueue, makeMixer];
    const parts = makers.map((make) => make(room));
    return {
      node: element('div', { class: 'view' }, ...parts.map(({ node }) => node)),
      update: (status) => parts.forEach((part) => part.update(status)),
      tick: (status) => parts.forEach((part) => part.tick?.(status)),
    };
  },
};
