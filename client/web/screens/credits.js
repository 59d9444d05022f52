// The song's title, artist and cover, on the page and on the lock screen.
import { byId, setText } from '../../../common/web/dom.js';
import { downloadJson } from '../../../common/web/download.js';

export class Credits {
  #folder = '';

  /** @param {import('../speaker/downloads.js').SongNames} song */
  async show({ folder, title }) {
    if (folder === this.#folder) return;
    this.#folder = folder;
    draw(title, '', '');
    const about = await downloadJson(`${folder}about`).catch(() => ({})); // the title will do
    // The hash in the query keeps an earlier picture in the browser's cache from being shown.
    if (folder === this.#folder) draw(title, about.artist ?? '', about.cover ? `${folder}cover?${about.cover}` : '');
  }
}

/** @type {(title: string, artist: string, cover: string) => void} */
function draw(title, artist, cover) {
  const picture = byId('cover', HTMLImageElement);
  setText(byId('song'), artist ? `${title} · ${artist}` : title);
  picture.hidden = !cover;
  if (cover) picture.src = cover;
  if ('mediaSession' in navigator)
    navigator.mediaSession.metadata = new MediaMetadata({ title, artist, artwork: cover ? [{ src: cover }] : [] });
}
