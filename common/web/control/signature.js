// Shows the server that this page holds a key without sending it. docs/security.md has the format.
import { hashOf, hashSign } from '../hash.js';

const HASH_DIGITS = 32;

/** Signs requests with one of the server's challenges. */
export class Signer {
  #challenge;
  #count = 0;

  /** @param {string} challenge */
  constructor(challenge) {
    this.#challenge = challenge;
  }

  /**
   * The Authorization header, and what opens the secrets in its answer.
   * @param {string} key
   * @param {string} method
   * @param {string} path as it goes into a URL, from the server's root
   * @param {string | Uint8Array} body
   */
  sign(key, method, path, body) {
    const secret = hashOf(key);
    const fields = [hashSign(secret, 'id'), this.#challenge, ++this.#count, hashOf(body)].join('.');
    const proof = hashSign(secret, `${fields}\n${method}\n/${decodeURIComponent(path)}`);
    /** @type {(name: string, sealed: string) => string} */
    function unseal(name, sealed) {
      let pad = '';
      while (pad.length < sealed.length) pad += hashSign(secret, `seal\n${proof}\n${name}\n${pad.length / HASH_DIGITS}`);
      const byteAt = (/** @type {string} */ hex, /** @type {number} */ at) => parseInt(hex.slice(at, at + 2), 16);
      return sealed.replace(/../g, (_, at) => String.fromCharCode(byteAt(sealed, at) ^ byteAt(pad, at)));
    }
    return { authorization: `Tutti ${fields}.${proof}`, unseal };
  }
}
