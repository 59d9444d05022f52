// A guest's changes to their own settings. The server keeps the settings; these outrank its word until it has
// had time to echo them, so that a slider acts at once and does not jump back.

const SEND_INTERVAL_MS = 120;
const ECHO_MS = 1500;

/** @typedef {Partial<import('./protocol.js').Settings>} Changes */

export class Edits {
  /** @type {Changes} */
  pending = {};
  #sent = true;
  #sentMs = -Infinity;

  /** @param {Changes} changes */
  add(changes) {
    Object.assign(this.pending, changes);
    this.#sent = false;
  }

  /** The link was lost, and perhaps the last message with it. */
  resend() {
    this.#sent = !Object.keys(this.pending).length;
  }

  /**
   * Call it often while the link is up. Returns whether the server's word now counts again.
   * @param {import('../../../common/web/link.js').Link} link
   */
  update(link) {
    const waitedMs = performance.now() - this.#sentMs;
    if (!this.#sent && waitedMs > SEND_INTERVAL_MS) {
      link.send({ type: 'set', ...this.pending });
      this.#sent = true;
      this.#sentMs = performance.now();
    } else if (this.#sent && waitedMs > ECHO_MS && Object.keys(this.pending).length) {
      this.pending = {};
      return true;
    }
    return false;
  }
}
