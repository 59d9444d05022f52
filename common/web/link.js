// The WebSocket to the server, opened again whenever it is lost.

const RETRY_MS = 700; // with its jitter, within the time that a restarted server waits for its speakers
const CONNECT_PATIENCE_MS = 5000;

/**
 * @typedef {object} LinkEvents
 * @property {() => void} opened
 * @property {(message: any) => void} message
 * @property {(bytes: ArrayBuffer, arrivedMs: number) => void} binary
 * @property {() => void} closed
 */

export class Link {
  /** @type {WebSocket | null} */
  #socket = null;
  #timer = 0;
  #events;
  #path;

  /** @param {LinkEvents} events */
  constructor(events, path = () => 'ws') {
    this.#path = path;
    this.#events = events;
  }

  open() {
    this.close();
    const socket = new WebSocket(new URL(this.#path(), location.href).href.replace(/^http/, 'ws'));
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => {
      clearTimeout(this.#timer);
      this.#events.opened();
    };
    socket.onmessage = (event) => {
      const arrivedMs = performance.now();
      if (typeof event.data === 'string') this.#events.message(JSON.parse(event.data));
      else this.#events.binary(event.data, arrivedMs);
    };
    socket.onclose = () => this.retry();
    this.#socket = socket;
    this.#timer = setTimeout(() => this.retry(), CONNECT_PATIENCE_MS);
  }

  /** Does not wait for the closing handshake, which a dead socket never finishes. */
  close() {
    clearTimeout(this.#timer);
    const socket = this.#socket;
    if (!socket) return;
    this.#socket = socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    this.#events.closed();
  }

  /** The jitter keeps a roomful of phones from coming back in the same instant. */
  retry(afterMs = RETRY_MS) {
    this.close();
    this.#timer = setTimeout(() => this.open(), afterMs * (0.5 + Math.random()));
  }

  /** @param {object} message dropped if the link is down */
  send(message) {
    this.sendRaw(JSON.stringify(message));
  }

  /** @param {string | BufferSource} data */
  sendRaw(data) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(data);
  }
}
