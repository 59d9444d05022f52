// The nodes between the queues and the loudspeaker. Whatever must act at once is done here and not in the core.
//
//   music ──> volume ──┬──> plain ───────────────────┬──> master ──> destination
//   effects ────┘      └──> high-pass ──> filtered ──┘       └── signals

const HIGH_PASS_HZ = 150;
const BUTTERWORTH_Q_DB = -3.01;
const GLIDE_S = 0.01; // a time constant
const FADE_S = 0.02;
// Chromium slows the timers of a hidden page that is quieter than -72 dBFS, and swaps the output of a silent one for a
// fake with another clock. This is -66, and a constant has no sound.
const HEARTBEAT_LEVEL = 0.0005;

/** @typedef {{gain: number, highPass: boolean, cutoffHz: number}} DeskSettings
 * `highPass` is the guest's choice, and `cutoffHz` an installer's, or 0. */

export class Desk {
  #highPass;
  #plain;
  #filtered;

  /**
   * @param {AudioContext} context
   * @param {DeskSettings} settings
   */
  constructor(context, settings) {
    const [gain, plain, filtered, frequency] = Desk.#levels(settings);
    this.#highPass = new BiquadFilterNode(context, { type: 'highpass', frequency, Q: BUTTERWORTH_Q_DB });
    this.volume = new GainNode(context, { gain });
    this.music = new GainNode(context); // which a race's effects duck
    this.music.connect(this.volume);
    this.#plain = new GainNode(context, { gain: plain });
    this.#filtered = new GainNode(context, { gain: filtered });
    this.master = new GainNode(context);
    this.master.connect(context.destination);
    this.volume.connect(this.#plain).connect(this.master);
    this.volume.connect(this.#highPass).connect(this.#filtered).connect(this.master);
    const heartbeat = new ConstantSourceNode(context, { offset: HEARTBEAT_LEVEL });
    heartbeat.connect(this.master);
    heartbeat.start();
  }

  /** @param {DeskSettings} settings */
  static #levels({ gain, highPass, cutoffHz }) {
    const hz = Math.max(cutoffHz, highPass ? HIGH_PASS_HZ : 0);
    return [gain, Number(!hz), Number(hz > 0), hz || HIGH_PASS_HZ];
  }

  /** @param {DeskSettings} settings */
  set(settings) {
    const knobs = [this.volume.gain, this.#plain.gain, this.#filtered.gain, this.#highPass.frequency];
    Desk.#levels(settings).forEach((level, i) =>
      knobs[i].setTargetAtTime(level, this.volume.context.currentTime, GLIDE_S),
    );
  }

  /**
   * Fades all of it in or out.
   * @param {0 | 1} level
   * @param {number} startS in the context's time
   */
  fadeTo(level, startS) {
    this.master.gain.setValueAtTime(1 - level, startS).linearRampToValueAtTime(level, startS + FADE_S);
  }
}
