// A guest's changes to their own settings. The server keeps the settings; these outrank its word until it has
// had time to echo them, so that a slider acts at once and does not jump back. One that it has not answered is kept
// through a lost link and a reload.

const SEND_INTERVAL_MS = 120;
const ECHO_MS = 1500;
const STORED_AS = 'edits.1'; // the number is the format's

/** @typedef {Partial<import('./protocol.js').Settings>} Changes */

export class Edits {
  /** @type {Map<string, {value: string | number, stage: 'unsent' | 'sent' | 'answered', sentMs: number}>} */
  #byKey = new Map();
  #sentMs = -Infinity;
  #store;

  /** @param {import('../storage.js').Store} store that of the speaker's identity */
  constructor(store) {
    this.#store = store;
    const stored = new URLSearchParams(store.read(STORED_AS) ?? '');
    this.add(Object.fromEntries([...stored].map(([key, text]) => [key, key === 'name' ? text : Number(text)])));
  }

  /** @returns {Changes} */
  get pending() {
    return Object.fromEntries([...this.#byKey].map(([key, { value }]) => [key, value]));
  }

  /** @param {Changes} changes */
  add(changes) {
    for (const [key, value] of Object.entries(changes)) this.#byKey.set(key, { value, stage: 'unsent', sentMs: 0 });
    this.#save();
  }

  /** A state has come, as one does after every change. */
  takeAnswer() {
    if (this.#move('sent', 'answered').length) this.#save();
  }

  /** The link was lost, and perhaps the last message with it. */
  resend() {
    this.#move('sent', 'unsent');
  }

  /** The server will not have them. */
  clear() {
    this.#byKey.clear();
    this.#save();
  }

  /**
   * Call it often while the link is up. Returns whether the server's word now counts again for any.
   * @param {import('../../../common/web/link.js').Link} link
   */
  update(link) {
    const nowMs = performance.now();
    const due = nowMs - this.#sentMs > SEND_INTERVAL_MS ? this.#move('unsent', 'sent') : [];
    for (const [, edit] of due) edit.sentMs = this.#sentMs = nowMs;
    if (due.length) link.send({ type: 'set', ...Object.fromEntries(due.map(([key, { value }]) => [key, value])) });
    const count = this.#byKey.size;
    for (const [key, { stage, sentMs }] of this.#byKey)
      if (stage === 'answered' && nowMs - sentMs > ECHO_MS) this.#byKey.delete(key);
    return this.#byKey.size < count;
  }

  /**
   * @param {'unsent' | 'sent'} from
   * @param {'unsent' | 'sent' | 'answered'} to
   */
  #move(from, to) {
    const moved = [...this.#byKey].filter(([, { stage }]) => stage === from);
    for (const [, edit] of moved) edit.stage = to;
    return moved;
  }

  #save() {
    const unanswered = [...this.#byKey].filter(([, { stage }]) => stage !== 'answered');
    this.#store.write(STORED_AS, String(new URLSearchParams(unanswered.map(([key, { value }]) => [key, `${value}`]))));
  }
}
