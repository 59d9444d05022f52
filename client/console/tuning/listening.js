// Lends this device's microphone to one session, for as long as the server wants it.
import { call, explain, Refusal } from '../../../common/web/control/api.js';
import { recall, remember } from '../../../common/web/control/key.js';
import { notify } from '../../../common/web/control/notice.js';
import { explainMicrophone, mayListen, Microphone } from './microphone.js';

const ASKING_MS = 500;

const randomName = () => [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(16)).join('');

export class Listening {
  /** What the server knows this tab by. */
  client = recall('microphone') || randomName();
  /** The path of the session that it listens for; empty while the microphone is closed. */
  path = '';
  /** @type {Microphone | null} */
  #microphone = null;
  /** @type {object | null} the latest, until the server has it */
  #report = null;
  #isAsking = false;
  #wake = () => {};
  #onChange;

  /** Goes on with Keep in tune after a reload. @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    remember('microphone', this.client);
    if (recall('listening') && mayListen()) this.lend(recall('listening'), async () => {});
  }

  get disobeyed() {
    return this.#microphone?.disobeyed ?? [];
  }

  /**
   * Opens the microphone, and then makes a request that names it. Tells the host of any failure.
   * @param {string} path a session's
   * @param {() => Promise<unknown>} request
   */
  async lend(path, request) {
    if (this.#isAsking) return;
    if (this.path && this.path !== path) return notify('This device is listening for another session.');
    this.#isAsking = true;
    const isNew = !this.#microphone;
    if (!isNew || (await this.#open(path))) await request().catch((error) => notify(explain(error)));
    this.#isAsking = false;
    if (isNew && this.#microphone) this.#serve(this.#microphone);
    else this.#wake();
  }

  /** At once, whether or not the server can be told. */
  close() {
    this.#microphone?.close();
    this.#microphone = this.#report = null;
    remember('listening', (this.path = ''));
    this.#onChange();
  }

  /** @param {string} path */
  async #open(path) {
    const takeReport = (/** @type {object} */ report) => {
      this.#report = report;
      this.#wake();
    };
    const takeLoss = () => {
      notify('The microphone has stopped. Was it unplugged?');
      call('POST', `${path}/tuning/heard`, { client: this.client, problem: 'the microphone has stopped' }).catch(
        () => {},
      );
      this.close();
    };
    const microphone = new Microphone();
    try {
      await microphone.open(takeReport, takeLoss);
      this.#microphone = microphone;
      remember('listening', (this.path = path));
      this.#onChange();
    } catch (error) {
      microphone.close();
      this.close();
      notify(explainMicrophone(error));
    }
    return Boolean(this.#microphone);
  }

  /**
   * It rides out a server that is away, and ends on one that refuses or has no more use for it.
   * @param {Microphone} microphone
   */
  async #serve(microphone) {
    while (this.#microphone === microphone) {
      const report = this.#report;
      let isWoken = this.#isAsking;
      this.#wake = () => (isWoken = true);
      try {
        const { listen, keeps } = await call('POST', `${this.path}/tuning/heard`, { client: this.client, ...report });
        if (this.#report === report) this.#report = null;
        if (this.#microphone !== microphone) return;
        microphone.follow(listen);
        if (!listen && !keeps && !isWoken && !this.#isAsking) return this.close();
      } catch (error) {
        if (error instanceof Refusal && error.status < 429 && this.#microphone === microphone) return this.close();
        isWoken = false;
      }
      if (isWoken) continue;
      await new Promise((resolve) => setTimeout((this.#wake = () => resolve(null)), ASKING_MS));
    }
  }
}
