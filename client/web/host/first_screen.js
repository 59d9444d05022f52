// The first screen of a server with rooms: start one, or type the code of one.
import { byId, element, setText } from '../../../common/web/dom.js';
import { downloadJson } from '../../../common/web/download.js';
import { isRoom } from '../../../common/web/room_code.js';
import { describeSession, enterSession, NAMES_SESSION } from '../session_name.js';
import { deviceStore } from '../storage.js';
import { hostKey, keepRoomKey } from './key.js';

const ANSWER_LIMIT_MS = 10000;

/** Whether the guest has a room to choose. The server's own host has come for the main session. */
export const offersRooms = async () =>
  !NAMES_SESSION && !hostKey(deviceStore) && Boolean((await downloadJson('rooms.json').catch(() => null))?.open);

export class FirstScreen {
  isDone = false;
  #isStarting = false;
  #input = element('input', { inputmode: 'numeric', autocomplete: 'off', placeholder: 'Room code', 'aria-label': 'Room code' });
  #problem = element('p', { class: 'problem', role: 'alert' });
  #form = element('form', { class: 'room-code' }, this.#input, element('button', {}, 'Join'), this.#problem);
  #tap;
  #store;

  /**
   * @param {() => void} tap starts the sound, which only a tap may do
   * @param {import('../storage.js').Store} store
   */
  constructor(tap, store) {
    this.#tap = tap;
    this.#store = store;
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      const code = this.#input.value.normalize('NFKC').replace(/\D/g, '');
      if (isRoom(code)) this.#enter(code);
      else setText(this.#problem, 'A room’s code has nine digits.');
    };
    byId('gate-button').before(this.#form);
  }

  /** @returns {import('../screens/gate.js').GateMessage} */
  get message() {
    const own = this.#store.read('room');
    return {
      title: 'Tutti',
      text: 'Every phone plays one layer of the song.',
      button: this.#isStarting ? 'Starting…' : 'Start a room',
      act: this.#isStarting ? undefined : () => this.#start(),
      other: { button: own ? `Back to ${describeSession(own)}` : 'Join the main session', act: () => this.#enter(own || 'main') },
      isNameless: true,
    };
  }

  async #start() {
    this.#isStarting = true;
    this.#tap();
    const limit = new AbortController();
    setTimeout(() => limit.abort(), ANSWER_LIMIT_MS);
    const { session, key, error } = await fetch('api/rooms', { method: 'POST', signal: limit.signal })
      .then((response) => response.json())
      .catch(() => ({ error: 'the server did not answer' }));
    this.#isStarting = false;
    if (this.isDone) return;
    if (error) return setText(this.#problem, `No room was started: ${error}.`);
    this.#enter(session);
    keepRoomKey(this.#store, key);
  }

  /** @param {string} name */
  #enter(name) {
    enterSession(name);
    this.#form.remove();
    this.isDone = true;
    this.#tap();
  }
}
