// The screen before the music, and instead of it: one message and at most two buttons.
import { layerColour } from '../../../common/web/colours.js';
import { byId, element, setText } from '../../../common/web/dom.js';
import { ignoreSecondTap } from '../../../common/web/double_tap.js';
import { describeSession, sessionName } from '../session_name.js';

const MARK_HEIGHTS = [0.4, 0.78, 1, 0.62, 0.86, 0.46];

/**
 * @typedef {object} GateMessage
 * @property {string} title
 * @property {string} text
 * @property {string} [button]
 * @property {() => void} [act] without it, the button is disabled
 * @property {{button: string, act: () => void}} [other] a second choice
 * @property {string} [hint]
 * @property {boolean} [troubled]
 * @property {boolean} [isNameless] as no session has been chosen
 */

export class Gate {
  root = byId('gate');
  #button = byId('gate-button', HTMLButtonElement);
  #other = byId('gate-other');

  constructor() {
    this.#name(false);
    MARK_HEIGHTS.forEach((height, place) => {
      const bar = byId('gate-mark').appendChild(element('i'));
      bar.style.cssText = `--height: ${height}; --place: ${place}; --colour: ${layerColour(place)}`;
    });
  }

  /** @param {boolean} isNameless */
  #name(isNameless) {
    const title = isNameless ? 'Tutti' : `Tutti · ${sessionName()}`;
    if (document.title !== title) document.title = title;
    setText(byId('gate-session'), isNameless ? '' : describeSession());
  }

  /** @param {GateMessage} message */
  show({ title, text, button, act, other, hint = '', troubled = false, isNameless = false }) {
    this.#name(isNameless);
    if (this.root.hidden || title !== byId('gate-title').textContent) ignoreSecondTap(this.root);
    setText(byId('gate-title'), title);
    setText(byId('gate-text'), text);
    setText(byId('gate-hint'), hint);
    setText(this.#button, button ?? '');
    this.#button.toggleAttribute('hidden', !button);
    this.#button.toggleAttribute('disabled', !act);
    this.#button.onclick = act ?? null;
    setText(this.#other, other?.button ?? '');
    this.#other.hidden = !other;
    this.#other.onclick = other?.act ?? null;
    this.root.classList.toggle('troubled', troubled);
  }
}
