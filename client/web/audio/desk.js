// The nodes between the queues and the loudspeaker. Whatever must act at once is done here and not in the core.
//
//   music ──> volume ──┬──> plain ───────────────────┬──> destination
//   effects ────┘      └──> high-pass ──> filtered ──┘

const HIGH_PASS_HZ = 150;
const BUTTERWORTH_Q_DB = -3.01;
const GLIDE_S = 0.01; // a time constant
// Chromium slows the timers of a hidden page that is quieter than -72 dBFS. This is -66, and a constant has no sound.
const HEARTBEAT_LEVEL = 0.0005;

/** @typedef {{gain: number, highPass: boolean, cutoffHz: number, hidden: boolean}} DeskSettings
 * `highPass` is the guest's choice, and `cutoffHz` an installer's, or 0. */

export class Desk {
  #highPass;
  #plain;
  #filtered;
  #heartbeat;

  /**
   * @param {AudioContext} context
   * @param {DeskSettings} settings
   */
  constructor(context, settings) {
    const [gain, plain, filtered, offset, frequency] = Desk.#levels(settings);
    this.#highPass = new BiquadFilterNode(context, { type: 'highpass', frequency, Q: BUTTERWORTH_Q_DB });
    this.volume = new GainNode(context, { gain });
    this.music = new GainNode(context); // which a race's effects duck
    this.music.connect(this.volume);
    this.#plain = new GainNode(context, { gain: plain });
    this.#filtered = new GainNode(context, { gain: filtered });
    this.#heartbeat = new ConstantSourceNode(context, { offset });
    this.volume.connect(this.#plain).connect(context.destination);
    this.volume.connect(this.#highPass).connect(this.#filtered).connect(context.destination);
    this.#heartbeat.connect(context.destination);
    this.#heartbeat.start();
  }

  /** @param {DeskSettings} settings */
  static #levels({ gain, highPass, cutoffHz, hidden }) {
    const hz = Math.max(cutoffHz, highPass ? HIGH_PASS_HZ : 0);
    return [gain, Number(!hz), Number(hz > 0), hidden ? HEARTBEAT_LEVEL : 0, hz || HIGH_PASS_HZ];
  }

  /** @param {DeskSettings} settings */
  set(settings) {
    const faders = [this.volume.gain, this.#plain.gain, this.#filtered.gain, this.#heartbeat.offset];
    const knobs = [...faders, this.#highPass.frequency];
    Desk.#levels(settings).forEach((level, i) =>
      knobs[i].setTargetAtTime(level, this.volume.context.currentTime, GLIDE_S),
    );
  }
}
