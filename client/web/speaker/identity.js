// Who this speaker is. All of a browser's tabs are one guest, unless a tab has been made a speaker of its own.
import { hashOf, hashSign } from '../../../common/web/hash.js';
import { deviceStore, tabStore } from '../storage.js';

const HASH = /^[0-9a-f]{32}$/;
const ANOTHER = '#another';

const randomHash = () =>
  [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, '0')).join('');

/** @param {import('../storage.js').Store} store */
const hasToken = (store) => HASH.test(store.read('token') ?? '');

/** Opens the page again as one more speaker. */
export function becomeAnother() {
  for (const key of ['token', 'name']) tabStore.write(key, ''); // a copy of a tab has the original's
  location.hash = ANOTHER;
  location.reload();
}

export class Identity {
  nonce = randomHash();
  /** Where all that belongs to this speaker is kept. */
  store = location.hash === ANOTHER || hasToken(tabStore) ? tabStore : deviceStore;
  token = (hasToken(this.store) && this.store.read('token')) || randomHash();
  /** Stands in for the token, which then stays off the network. */
  pass = (this.token === this.store.read('token') && this.store.read('pass')) || '';
  name;

  constructor() {
    // The number tells one phone from the next in the host's list. It gives away nothing of the token.
    const device = navigator.userAgent.match(/iPhone|iPad|Android/)?.[0] ?? 'Browser';
    this.name = this.store.read('name') || `${device} ${100 + Math.floor(Math.random() * 900)}`;
    this.store.write('token', this.token);
    this.store.write('pass', this.pass);
    this.store.write('name', this.name);
  }

  /** @param {string} pass empty for none */
  keepPass(pass) {
    this.store.write('pass', (this.pass = pass));
  }

  /** The answer to `prove`. @param {string} [challenge] absent if the pass is another server's */
  prove(challenge) {
    const proof = challenge ? { proof: hashSign(hashOf(this.token), `join\n${challenge}`) } : { token: this.token };
    return { type: 'proof', ...proof };
  }

  /** The server has found another speaker with this one's token. @param {string} token */
  replaceToken(token) {
    this.store.write('token', (this.token = token));
  }
}
