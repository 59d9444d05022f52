/** @import { Row } from './draft.js' */
// Plays, on this device alone, what the server's mixer gives for one seat.
import { explain } from '../../../common/web/control/api.js';
import { button, chooser, field, panel } from '../../../common/web/control/controls.js';
import { notify } from '../../../common/web/control/notice.js';
import { element, setText } from '../../../common/web/dom.js';
import { askForPreview } from './waveforms.js';

const MAX_SPEAKERS = 1000;

/** @type {AudioContext | undefined} */
let context;

/**
 * @param {import('./types.js').SongReport} song
 * @param {() => Row[]} shownRows the layers as the draft has them
 */
export function makeAudition(song, shownRows) {
  const count = (/** @type {number} */ value) =>
    element('input', { type: 'number', min: '1', max: String(MAX_SPEAKERS), value: String(value), required: '' });
  const [seat, speakers] = [count(1), count(song.layers.length)];
  const modes = chooser('Seats', { 'build-up': 'Build up', spread: 'Spread' }, (value) => {
    modes.show((mode = value));
    replay();
  });
  const playButton = button(
    { class: 'button primary' },
    () => (request ? stop() : play(place.arrangement, 0)),
    'Listen',
  );
  const hint = 'Only this device plays. Press a waveform to hear that layer from there.';
  const line = element('p', { class: 'quiet heard', role: 'status' }, hint);
  let [mode, place] = ['build-up', { arrangement: 0, seconds: 0 }];
  /** @type {AbortController | undefined} */
  let request;
  /** @type {{source: AudioBufferSourceNode, beganS: number, rows: Row[]} | undefined} */
  let playing;

  function stop() {
    request?.abort();
    playing?.source.stop();
    request = playing = undefined;
    setText(playButton, 'Listen');
    setText(line, hint);
  }

  /**
   * @param {number} arrangement
   * @param {number} seconds
   * @param {Row} [only] in place of the seat's layers
   */
  async function play(arrangement, seconds, only) {
    stop();
    seat.max = speakers.value;
    if (!speakers.reportValidity() || !seat.reportValidity()) return;
    const audio = (context ??= new AudioContext());
    audio.resume();
    place = { arrangement, seconds };
    const { signal } = (request = new AbortController());
    const { name } = song.arrangements[arrangement];
    const offered = (only ? [only] : shownRows()).filter((row) => row.shows.length);
    const wanted = {
      speakers: only ? 1 : speakers.valueAsNumber,
      seat: only ? 1 : seat.valueAsNumber,
      layers: offered.map((row) => row.shows.map((layer) => layer + 1)),
      mode,
      arrangement: name,
      from_seconds: seconds,
    };
    setText(playButton, 'Stop');
    try {
      const response = await askForPreview('POST', `api/songs/${song.id}/audition`, wanted, signal);
      const buffer = await audio.decodeAudioData(await response.arrayBuffer());
      if (signal.aborted) return;
      const bits = BigInt(`0x${response.headers.get('tutti-layers')}`);
      const rows = offered.filter((_, index) => (bits >> BigInt(index)) & BigInt(1));
      const source = new AudioBufferSourceNode(audio, { buffer });
      source.connect(audio.destination);
      source.onended = () => {
        if (playing?.source !== source) return;
        stop();
        setText(line, `That was ${Math.round(buffer.duration)} s. Press a waveform to go on from there.`);
      };
      source.start();
      playing = { source, beganS: audio.currentTime, rows };
      const names = rows.map((row) => row.name).join(', ');
      const what = only ? `${names} alone` : `Seat ${wanted.seat} of ${wanted.speakers} plays ${names}`;
      setText(line, `${what} in ${name}, for ${Math.round(buffer.duration)} s.`);
    } catch (error) {
      if (signal.aborted) return;
      stop();
      notify(explain(error));
    }
  }

  const replay = () => request && play(place.arrangement, place.seconds);
  for (const input of [seat, speakers]) input.addEventListener('change', replay);
  modes.show(mode);
  const controls = element(
    'div',
    { class: 'inline' },
    field('Seat', seat),
    field('Of speakers', speakers),
    modes.node,
    playButton,
  );
  return {
    node: panel('Audition', [], element('div', { class: 'stack audition' }, controls, line)),
    play,
    stop,
    /** What is sounding, and how far through its pass; or undefined. */
    heard() {
      if (!playing || !context) return undefined;
      const passes =
        (place.seconds + context.currentTime - playing.beganS) / song.arrangements[place.arrangement].seconds;
      return { arrangement: place.arrangement, rows: playing.rows, share: passes % 1 };
    },
  };
}
