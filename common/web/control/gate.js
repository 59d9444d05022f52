// The form that asks for a key. A page has it as #gate, with #key and #key-problem inside.
import { byId, setText } from '../dom.js';
import { explain, Refusal } from './api.js';
import { isKeyShaped, recall, remember, takeKeyFromAddress } from './key.js';

/**
 * @param {HTMLElement} inside is hidden while the form shows; the page shows it
 * @param {string} wrongKey what to say of one
 * @param {() => void} onKey called whenever there is a new key to try
 */
export function makeGate(inside, wrongKey, onKey) {
  const [gate, input] = [byId('gate'), byId('key', HTMLInputElement)];

  function ask(problem = wrongKey) {
    remember('key', '');
    document.querySelector('dialog')?.close();
    [inside.hidden, gate.hidden] = [true, false];
    setText(byId('key-problem'), problem);
    input.focus();
  }

  function enter() {
    takeKeyFromAddress();
    const key = recall('key');
    if (isKeyShaped(key)) onKey();
    else ask(key && wrongKey);
  }

  gate.addEventListener('submit', (event) => {
    event.preventDefault();
    remember('key', input.value.trim());
    input.value = '';
    enter();
  });
  addEventListener('hashchange', () => takeKeyFromAddress() && enter());
  return {
    enter,
    /**
     * Comes back if an error is the key's fault, and says whether it has. Others' wrong guesses do not cost a key that
     * has worked.
     * @param {unknown} error
     * @param {boolean} hasWorked
     */
    refuses(error, hasWorked) {
      if (!(error instanceof Refusal)) return false;
      const isKeysFault = [401, 403].includes(error.status) || (error.code === 'too_many_guesses' && !hasWorked);
      if (isKeysFault) ask(error.status === 401 ? wrongKey : explain(error));
      return isKeysFault;
    },
    /** Shows the page in its place, unless the key has been refused meanwhile. Says whether it did. */
    pass() {
      if (recall('key')) [inside.hidden, gate.hidden] = [false, true];
      return !inside.hidden;
    },
  };
}
