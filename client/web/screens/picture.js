// A dial that turns once a bar. Each spoke is how loud this phone was at that point, so a layer's rhythm grows
// into a shape; the disc in the middle shows the sound's wave and swells on the beat. Lengths are in radii.

const SPOKES = 64;
const TURN_WITHOUT_TEMPO_S = 4;
const MIN_PULSE_S = 1 / 3; // a faster tempo pulses on every second or third beat
const DISC = 0.4;
const PULSE = 0.045;
const SPOKE_START = 0.52;
const SPOKE_LENGTH = 0.44;
const WAVE_POINTS = 64;
const WAVE_STRIDE = 8;
const QUIETEST_PEAK = 0.01; // so that silence is not magnified into a picture
const PEAK_MEMORY_S = 6;
const MAX_PIXELS = 840; // each way; more costs frames and cannot be seen
const COARSE_PIXELS = 440; // for a phone that cannot keep up
const SLOW_FRAME_S = 1 / 40;
const SLOW_FRAMES = 45; // more than there were quick ones

/** @typedef {import('../../../common/web/core.js').View} View */

/** @param {Float32Array} wave */
function loudness(wave) {
  let energy = 0;
  for (let i = 0; i < wave.length; i++) energy += wave[i] * wave[i];
  return Math.sqrt(energy / wave.length);
}

/** 1 on the beat, falling to 0 before the next. @param {View} view */
export function pulseOf({ playing, beat, beatS, beatsPerBar }) {
  if (!playing || !beatsPerBar) return 0;
  return (1 - ((beat / Math.ceil(MIN_PULSE_S / beatS)) % 1)) ** 3;
}

export class Picture {
  #levels = new Float32Array(SPOKES);
  #spoke = 0;
  #peak = QUIETEST_PEAK;
  #drawnAtS = 0;
  #slowFrames = 0;
  #stillMotion = matchMedia('(prefers-reduced-motion: reduce)');
  #pen;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    new ResizeObserver(() => this.#resize(MAX_PIXELS)).observe(canvas);
  }

  /** @param {number} maxPixels */
  #resize(maxPixels) {
    const { canvas } = this.#pen;
    const pixels = Math.round(Math.min(canvas.clientWidth, canvas.clientHeight) * devicePixelRatio);
    canvas.width = canvas.height = Math.max(1, Math.min(pixels, maxPixels));
    this.#slowFrames = 0;
  }

  /** @param {number} sinceLastS */
  #coarsenIfSlow(sinceLastS) {
    this.#slowFrames = Math.max(0, this.#slowFrames + (sinceLastS > SLOW_FRAME_S ? 1 : -1));
    if (this.#slowFrames > SLOW_FRAMES && this.#pen.canvas.width > COARSE_PIXELS) this.#resize(COARSE_PIXELS);
  }

  get isStill() {
    return this.#stillMotion.matches;
  }

  /**
   * @param {View} view
   * @param {Float32Array} wave
   * @param {{paper: string, ink: string}} colours
   */
  draw(view, wave, { paper, ink }) {
    const sinceLastS = Math.abs(view.serverS - this.#drawnAtS);
    this.#drawnAtS = view.serverS;
    this.#coarsenIfSlow(sinceLastS);
    const pen = this.#pen;
    const radius = pen.canvas.width / 2;
    pen.setTransform(radius, 0, 0, radius, radius, radius);
    pen.clearRect(-1, -1, 2, 2);
    pen.lineCap = pen.lineJoin = 'round';
    pen.fillStyle = pen.strokeStyle = ink;
    if (this.isStill) this.#levels.forEach((_, spoke) => (this.#levels[spoke] = spoke % 4 ? 0.3 : 0.7));
    else this.#listen(view, loudness(wave), sinceLastS);
    this.#drawSpokes(Boolean(view.playing) && !this.isStill);
    pen.beginPath();
    pen.arc(0, 0, DISC + (this.isStill ? 0 : PULSE * pulseOf(view)), 0, 2 * Math.PI);
    pen.fill();
    pen.strokeStyle = paper;
    this.#drawWave(wave, this.isStill ? 0 : 0.4 / this.#peak);
  }

  /** @type {(view: View, level: number, sinceLastS: number) => void} */
  #listen({ playing, beat, beatsPerBar, serverS }, level, sinceLastS) {
    this.#peak = Math.max(level, this.#peak * Math.exp(-sinceLastS / PEAK_MEMORY_S), QUIETEST_PEAK);
    const turns = playing && beatsPerBar ? beat / beatsPerBar : serverS / TURN_WITHOUT_TEMPO_S;
    const spoke = Math.floor((turns - Math.floor(turns)) * SPOKES) % SPOKES;
    while (this.#spoke !== spoke) {
      this.#spoke = (this.#spoke + 1) % SPOKES;
      this.#levels[this.#spoke] = level / this.#peak;
    }
    this.#levels[spoke] = Math.max(this.#levels[spoke], level / this.#peak);
  }

  /** @param {boolean} turning */
  #drawSpokes(turning) {
    const pen = this.#pen;
    pen.lineWidth = 0.03;
    this.#levels.forEach((level, spoke) => {
      const age = ((this.#spoke - spoke + SPOKES) % SPOKES) / SPOKES;
      const angle = (2 * Math.PI * spoke) / SPOKES;
      const [x, y] = [Math.sin(angle), -Math.cos(angle)];
      const end = SPOKE_START + 0.001 + SPOKE_LENGTH * level;
      pen.globalAlpha = turning ? 0.16 + 0.84 * (1 - age) ** 1.5 : 0.5;
      pen.beginPath();
      pen.moveTo(x * SPOKE_START, y * SPOKE_START);
      pen.lineTo(x * end, y * end);
      pen.stroke();
    });
    pen.globalAlpha = 1;
  }

  /** @type {(wave: Float32Array, gain: number) => void} */
  #drawWave(wave, gain) {
    const pen = this.#pen;
    // From a rising zero crossing, as on an oscilloscope, so that a held note stands still.
    const latest = wave.length - WAVE_POINTS * WAVE_STRIDE;
    let start = 0;
    while (start < latest && !(wave[start] <= 0 && wave[start + WAVE_STRIDE] > 0)) start++;
    pen.lineWidth = 0.022;
    pen.beginPath();
    for (let point = 0; point < WAVE_POINTS; point++) {
      let sum = 0;
      for (let i = 0; i < WAVE_STRIDE; i++) sum += wave[start + point * WAVE_STRIDE + i];
      const along = point / (WAVE_POINTS - 1);
      const height = Math.tanh((1.6 * gain * sum) / WAVE_STRIDE) * Math.sin(Math.PI * along);
      pen.lineTo(0.78 * DISC * (2 * along - 1), -0.62 * DISC * height);
    }
    pen.stroke();
  }
}
