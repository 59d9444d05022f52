// Tells the guest what somebody else has done to their phone.

const SHOWN_MS = 6000;

export class News {
  /** @type {import('../speaker/protocol.js').Own | undefined} */
  #last;
  #text = '';
  #untilMs = 0;
  #follower;

  /** @param {import('../speaker/follower.js').Follower} follower */
  constructor(follower) {
    this.#follower = follower;
  }

  /** Whether the guest set the volume that it has, and not the host. It is stored, so that a reload knows. */
  get isOwnVolume() {
    return this.#follower.store.read('own-volume') === String(this.#follower.state?.speaker.volume);
  }

  /** The latest, for a few seconds. Call it often while the guest can see the answer. */
  read() {
    const [own, last] = [this.#follower.state?.speaker, this.#last];
    const { edited, store } = this.#follower;
    if (own && own.volume !== last?.volume && !this.isOwnVolume)
      store.write('own-volume', String(edited.volume ?? ''));
    if (own && last) {
      if (own.seat !== last.seat) this.#tell(`You have been moved to seat ${own.seat}`);
      if (own.volume !== last.volume && !('volume' in edited))
        this.#tell(`The host has set your volume to ${Math.round(own.volume)}%`);
      if (own.name !== last.name && !('name' in edited)) this.#tell(`The host has renamed this phone “${own.name}”`);
    }
    this.#last = own ?? last;
    return performance.now() < this.#untilMs ? this.#text : '';
  }

  /** @param {string} text */
  #tell(text) {
    [this.#text, this.#untilMs] = [text, performance.now() + SHOWN_MS];
  }
}
