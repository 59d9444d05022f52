import { deviceStore, tabStore } from '../storage.js';

const HASH = /^[0-9a-f]{32}$/;

const randomHash = () =>
  [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, '0')).join('');

export class Identity {
  nonce = randomHash();
  token;
  name;

  constructor() {
    const saved = [tabStore, deviceStore].map((store) => store.read('token') ?? '').find((token) => HASH.test(token));
    this.token = saved ?? randomHash();
    if (!saved) deviceStore.write('token', this.token);
    // The number tells one phone from the next in the host's list. It gives away nothing of the token.
    const device = navigator.userAgent.match(/iPhone|iPad|Android/)?.[0] ?? 'Browser';
    this.name = deviceStore.read('name') ?? `${device} ${100 + Math.floor(Math.random() * 900)}`;
    deviceStore.write('name', this.name);
  }

  /**
   * Another tab has this device's identity, so this tab keeps one of its own.
   * @param {string} token
   */
  becomeTwin(token) {
    this.token = token;
    tabStore.write('token', token);
  }
}
