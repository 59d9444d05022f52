import { MAX_LAYERS } from '../../../common/web/core.js';
import { SEAT_MODES } from './protocol.js';

/**
 * Hands the core the score in a state message. Returns false, having changed nothing, if the core cannot play it.
 * @param {import('../../../common/web/core.js').Core} core
 * @param {import('./protocol.js').State} state
 * @param {(hash: string) => {shape: number} | null | undefined} findSong
 */
export function offerState({ call }, { epoch, session, speaker }, findSong) {
  /** @param {import('./protocol.js').Entry} entry */
  const addEntry = ({ start, song, playing, arrangement, order_step, grid, origin_beat, fade = 0, cycle = 0 }) =>
    call.offer_entry(
      start, findSong(song)?.shape ?? 0, playing, arrangement, order_step, grid, origin_beat, fade, cycle,
    );
  /** @param {import('./protocol.js').Place} place */
  const addPlace = ({ start, mode, seat, sharers }) => call.offer_place(start, SEAT_MODES.indexOf(mode), seat, sharers);

  call.offer_begin();
  if (!session.timeline?.every(addEntry) || !speaker.seating.every(addPlace)) return false;
  for (let layer = 0; layer < MAX_LAYERS; layer++) call.offer_level(layer, session.levels?.[layer] ?? 100);
  if (speaker.outputs) call.offer_output(speaker.outputs[0].gain, speaker.outputs[0].delay_ms);
  for (const { song } of new Map(session.timeline.map((entry) => [entry.song, entry])).values()) {
    const digits = (speaker.pins?.[song]?.[0] ?? '').padStart(16, '0');
    if (speaker.pins) call.offer_pins(findSong(song)?.shape ?? 0, parseInt(digits.slice(8), 16), parseInt(digits.slice(0, 8), 16));
  }
  call.offer_finish(epoch, speaker.trim_ms);
  return true;
}
