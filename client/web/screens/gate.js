// The screen before the music, and instead of it: one message and at most one button.
import { layerColour } from '../../../common/web/colours.js';
import { byId, element, setText } from '../../../common/web/dom.js';

const MARK_HEIGHTS = [0.4, 0.78, 1, 0.62, 0.86, 0.46];

/**
 * @typedef {object} GateMessage
 * @property {string} title
 * @property {string} text
 * @property {string} [button]
 * @property {() => void} [act] without it, the button is disabled
 * @property {string} [hint]
 * @property {boolean} [troubled]
 */

export class Gate {
  root = byId('gate');
  #button = byId('gate-button', HTMLButtonElement);

  constructor() {
    MARK_HEIGHTS.forEach((height, place) => {
      const bar = byId('gate-mark').appendChild(element('i'));
      bar.style.cssText = `--height: ${height}; --place: ${place}; --colour: ${layerColour(place)}`;
    });
  }

  /** @param {GateMessage} message */
  show({ title, text, button, act, hint = '', troubled = false }) {
    setText(byId('gate-title'), title);
    setText(byId('gate-text'), text);
    setText(byId('gate-hint'), hint);
    setText(this.#button, button ?? '');
    this.#button.toggleAttribute('hidden', !button);
    this.#button.toggleAttribute('disabled', !act);
    this.#button.onclick = act ?? null;
    this.root.classList.toggle('troubled', troubled);
  }
}
