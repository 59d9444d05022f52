// This device's microphone, wired to the survey's worker.

/** What a browser does to speech, each of which harms a measurement. */
const PROCESSING = /** @type {const} */ ({
  echoCancellation: 'echo cancellation',
  noiseSuppression: 'noise suppression',
  autoGainControl: 'gain control',
});

/** @type {Record<string, string>} by the error's name */
const REFUSALS = {
  NotAllowedError: 'The browser may not use the microphone. Allow that beside the address, and try again.',
  NotFoundError: 'This device has no microphone.',
  NotReadableError: 'The microphone cannot be opened. Is another program using it?',
};

/** Browsers offer it only on localhost and over HTTPS. */
export const mayListen = () => Boolean(navigator.mediaDevices?.getUserMedia);

/** A sentence for the host. @param {any} error from Microphone.open() */
export const explainMicrophone = (error) => REFUSALS[error.name] ?? `The microphone failed: ${error.message}.`;

export class Microphone {
  /** The processing that the browser has left on. @type {string[]} */
  disobeyed = [];
  #worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
  // Nothing waits for its sound, and a long buffer is less often late.
  #context = new AudioContext({ latencyHint: 'playback' });
  /** @type {MediaStreamTrack | undefined} */
  #track;

  /**
   * Call close() if it throws.
   * @param {(report: object) => void} onReport
   * @param {() => void} onLost
   */
  async open(onReport, onLost) {
    const audio = Object.fromEntries(Object.keys(PROCESSING).map((name) => [name, false]));
    const stream = await navigator.mediaDevices.getUserMedia({ audio });
    [this.#track] = stream.getAudioTracks();
    this.#track.onended = onLost;
    const settings = /** @type {Record<string, unknown>} */ (this.#track.getSettings());
    this.disobeyed = Object.entries(PROCESSING).flatMap(([name, words]) => (settings[name] ? [words] : []));

    await this.#context.audioWorklet.addModule(new URL('./worklet.js', import.meta.url));
    const { port1, port2 } = new MessageChannel();
    await new Promise((resolve, reject) => {
      this.#worker.onerror = () => reject(new Error('its script could not be loaded'));
      this.#worker.onmessage = ({ data }) => (data.error ? reject(new Error(data.error)) : resolve(null));
      this.#worker.postMessage({ rate: this.#context.sampleRate }, [port1]);
    });
    this.#worker.onmessage = ({ data }) => onReport(data.report);
    // The first channel alone: two microphones added together would be an echo of each other.
    const capture = new AudioWorkletNode(this.#context, 'capture', {
      channelCount: 1,
      channelCountMode: 'explicit',
      channelInterpretation: 'discrete',
    });
    capture.port.postMessage(null, [port2]);
    // It plays nothing, but some browsers run only what leads to the destination.
    this.#context.createMediaStreamSource(stream).connect(capture).connect(this.#context.destination);
    this.#context.resume().catch(() => {}); // a page that is capturing needs no tap
  }

  /** @param {import('./types.js').Task | null} task */
  follow(task) {
    this.#worker.postMessage({ task, receivedMs: Date.now() });
  }

  close() {
    this.#track?.stop();
    this.#worker.terminate();
    this.#context.close().catch(() => {}); // it may be closed already
  }
}
