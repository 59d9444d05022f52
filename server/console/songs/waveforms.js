// A song's peaks, fetched a layer at a time because the server decodes the audio for them.
import { Refusal, send } from '../api.js';

const RETRY_MS = 500;
const TOO_MANY = 429;

/**
 * @param {import('./types.js').SongReport} song
 * @param {AbortSignal} signal
 * @param {(layer: number, peaks: number[][]) => void} onLayer its peaks by arrangement
 */
export async function loadWaveforms(song, signal, onLayer) {
  for (let layer = 0; layer < song.layers.length;) {
    try {
      const response = await send('GET', `api/songs/${song.id}/waveforms/${layer + 1}`, undefined, signal);
      onLayer(layer++, (await response.json()).peaks);
    } catch (error) {
      if (!(error instanceof Refusal && error.status === TOO_MANY)) throw error;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/**
 * The outline of several stems together, in a box from 0 to 1 across and -1 to 1 up. Heights are square roots, so
 * that a quiet stem can be seen beside a loud one.
 * @param {number[][]} stems
 */
export function outline(stems) {
  const heights = (stems[0] ?? []).map((_, i) => Math.sqrt(Math.min(1, Math.hypot(...stems.map((peaks) => peaks[i])))));
  const width = 1 / heights.length;
  return heights.map((height, i) => `M${i * width} ${-height}h${0.8 * width}V${height}h${-0.8 * width}z`).join('');
}
