// A song's peaks, fetched a layer at a time because the server decodes the audio for them.
import { Refusal, send } from '../../../common/web/control/api.js';

const RETRY_MS = 200;
const TOO_MANY = 429;

/**
 * The server makes only two previews at once, so this waits for its turn.
 * @type {typeof send}
 */
export async function askForPreview(...request) {
  for (;;) {
    try {
      return await send(...request);
    } catch (error) {
      if (!(error instanceof Refusal && error.status === TOO_MANY)) throw error;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/**
 * @param {import('./types.js').SongReport} song
 * @param {AbortSignal} signal
 * @param {(layer: number, peaks: number[][]) => void} onLayer its peaks by arrangement
 */
export async function loadWaveforms(song, signal, onLayer) {
  for (const layer of song.layers.keys()) {
    const response = await askForPreview('GET', `api/songs/${song.id}/waveforms/${layer + 1}`, undefined, signal);
    onLayer(layer, (await response.json()).peaks);
  }
}

/**
 * The outlines of several layers together, by arrangement, each in a box from 0 to 1 across and -1 to 1 up. A quiet
 * layer is drawn half-way to full height, so that it can be seen beside a loud one and still looks quieter.
 * @param {number[][][]} layers
 */
export function outlines(layers) {
  const stems = (layers[0] ?? []).map((peaks, arrangement) =>
    peaks.map((_, i) => Math.min(1, Math.hypot(...layers.map((layer) => layer[arrangement][i])))),
  );
  const scale = 1 / Math.sqrt(Math.max(...stems.flat()) || 1);
  return stems.map((peaks) => {
    const edge = (/** @type {number} */ sign) =>
      peaks.map((peak, i) => `${i / (peaks.length - 1)} ${sign * scale * peak}`);
    return `M${[...edge(-1), ...edge(1).reverse()].join('L')}z`;
  });
}
