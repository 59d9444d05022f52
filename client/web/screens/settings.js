import { byId, setText } from '../../../common/web/dom.js';
import { wireNameField } from '../speaker_name.js';
import { deviceStore } from '../storage.js';
import { wireSheet } from './sheet.js';

const BLUETOOTH_TRIM_MS = -200; // amid the 125 to 280 ms that it adds
const TRIM_STEP_MS = 5;
const MAX_TRIM_MS = 1000;

/** @param {number} trimMs */
const describeTrim = (trimMs) => (trimMs ? `${Math.abs(trimMs)} ms ${trimMs < 0 ? 'earlier' : 'later'}` : 'None');

/** Lights its track from zero to the value. @type {(slider: HTMLInputElement, value: number, text: string) => void} */
function showSlider(slider, value, text) {
  const [min, max] = [Number(slider.min), Number(slider.max)];
  const [from, to] = [Math.min(0, value), Math.max(0, value)].map((end) => (100 * (end - min)) / (max - min));
  slider.valueAsNumber = value;
  slider.style.cssText = `--from: ${from}%; --to: ${to}%`;
  slider.setAttribute('aria-valuetext', text);
  setText(byId(`${slider.id}-shown`), text);
}

export class Settings {
  #name = byId('name', HTMLInputElement);
  #volume = byId('volume', HTMLInputElement);
  #trim = byId('trim', HTMLInputElement);
  #clickTest = byId('click-test');
  #dialog = wireSheet('settings', () => this.show());
  #follower;

  /**
   * @param {import('../speaker/follower.js').Follower} follower
   * @param {import('../audio/output.js').Output} output
   */
  constructor(follower, output) {
    this.#follower = follower;
    wireNameField(this.#name, byId('name-remark'), follower);
    this.#volume.oninput = () => follower.change({ volume: this.#volume.valueAsNumber });
    this.#trim.oninput = () => this.#setTrim(this.#trim.valueAsNumber);
    byId('trim-earlier').onclick = () => this.#stepTrim(-TRIM_STEP_MS);
    byId('trim-later').onclick = () => this.#stepTrim(TRIM_STEP_MS);
    byId('trim-none').onclick = () => this.#setTrim(0);
    byId('trim-bluetooth').onclick = () => this.#setTrim(BLUETOOTH_TRIM_MS);
    this.#clickTest.onclick = () => this.#setClickTest(this.#clickTest.getAttribute('aria-pressed') !== 'true');
    this.#dialog.onclose = () => this.#setClickTest(false);

    // What is held in the hand has a small speaker; a laptop or a kiosk may have a large one.
    const highPass = byId('high-pass', HTMLInputElement);
    highPass.checked = (deviceStore.read('high-pass') ?? String(matchMedia('(pointer: coarse)').matches)) === 'true';
    output.setHighPass(highPass.checked);
    highPass.onchange = () => {
      output.setHighPass(highPass.checked);
      deviceStore.write('high-pass', String(highPass.checked));
    };
  }

  /** Call it often: the host can change these too. */
  show() {
    const own = this.#follower.state?.speaker;
    if (!own || !this.#dialog.open) return;
    if (document.activeElement !== this.#name) this.#name.value = own.name;
    showSlider(this.#volume, own.volume, `${Math.round(own.volume)}%`);
    showSlider(this.#trim, own.trim_ms, describeTrim(own.trim_ms));
  }

  /** @param {number} trimMs */
  #setTrim(trimMs) {
    this.#follower.change({ trim_ms: Math.max(-MAX_TRIM_MS, Math.min(MAX_TRIM_MS, trimMs)) });
  }

  /** @param {number} stepMs */
  #stepTrim(stepMs) {
    this.#setTrim(Math.round(this.#follower.state?.speaker.trim_ms ?? 0) + stepMs);
  }

  /** @param {boolean} on */
  #setClickTest(on) {
    this.#clickTest.setAttribute('aria-pressed', String(on));
    this.#follower.setClickTest(on);
  }
}
