/** @import { Position, Session, Song } from './types.js' */
import { call, explain, follow, Refusal } from '../../common/web/control/api.js';
import { recall, remember } from '../../common/web/control/key.js';
import { notify } from '../../common/web/control/notice.js';
import { Poll } from '../../common/web/control/poll.js';
import { Exhibit } from './exhibit/state.js';
import { listWaitMs, Roster } from './roster.js';
import { Listening } from './tuning/listening.js';

export const DEFAULT_SESSION = 'main';

const RETRY_MS = 1000;

/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** What the console knows of the chosen session, kept up to date through restarts and dead networks. */
export class Room {
  name = recall('session') || DEFAULT_SESSION;
  /** @type {Session | undefined} */
  status;
  /** @type {Song[]} */
  songs = [];
  /** Of those, the ones that a room has uploaded. @type {string[]} */
  ownSongIds = [];
  /** For a room's key, how much it may upload. @type {{bytes: number, used_bytes: number} | undefined} */
  quota;
  roster = new Roster();
  /** Why the server cannot be followed; empty while it can. */
  outage = '';
  exhibit = new Exhibit(() => this.#onChange());
  listening = new Listening(() => this.#onChange());

  #stream = new AbortController();
  #listing = new Poll(() => this.#list());
  #leastListMs = 0;
  /** @type {import('../../common/web/race/types.js').HostRace | undefined} */
  #race;
  #hasAskedForRace = false;
  #run = 0;
  #statusMs = 0;
  /** @type {Position | null} */
  #position = null;
  #positionMs = 0;
  #onChange;
  #isWrongKey;

  /**
   * @param {() => void} onChange
   * @param {(error: unknown, hasWorked: boolean) => boolean} isWrongKey if so, it rests until open() is called again
   * @param {{hasExhibit?: boolean}} [key] what it is good for
   */
  constructor(onChange, isWrongKey, { hasExhibit = true } = {}) {
    /** Whether its key may read the config. */
    this.hasExhibit = hasExhibit;
    this.#onChange = onChange;
    this.#isWrongKey = isWrongKey;
  }

  /** Follows a session in place of the last one. */
  async open(name = this.name) {
    const run = ++this.#run;
    if (name !== this.name) this.roster = new Roster();
    remember('session', (this.name = name));
    for (;;) {
      const error = await this.#follow().catch((thrown) => thrown);
      if (run !== this.#run) return;
      this.#stream.abort();
      this.#listing.stop();
      this.exhibit.poll.stop();
      const refused = error instanceof Refusal;
      if (this.#isWrongKey(error, Boolean(this.status))) {
        [this.status, this.outage] = [undefined, ''];
        return this.#onChange();
      }
      if (refused && error.status === 404 && name !== DEFAULT_SESSION) {
        notify(`The session ${name} has ended. This is ${DEFAULT_SESSION}.`);
        return void this.open(DEFAULT_SESSION);
      }
      this.outage = refused
        ? explain(error)
        : 'The server is not answering. Speakers play on by themselves, and the console will reconnect.';
      this.#onChange();
      await sleep(RETRY_MS);
      if (run !== this.#run) return;
    }
  }

  async #follow() {
    this.#stream.abort();
    const stream = (this.#stream = new AbortController());
    await this.listSongs();
    let isFirst = true;
    this.#hasAskedForRace = false;
    await follow(`${this.path}/events`, stream, (event) => {
      this.#take(event);
      // Health lists every speaker too, and must not hold up the list.
      if (isFirst) this.#listing.now().then(() => void (stream.signal.aborted || !this.hasExhibit || this.exhibit.poll.now()));
      isFirst = false;
    });
  }

  async listSongs() {
    /** @type {{songs: (Song & {is_own?: boolean})[], quota: Room['quota']}} */
    const { songs, quota } = await call('GET', 'api/songs');
    [this.songs, this.quota] = [songs, quota];
    this.ownSongIds = songs.filter((song) => song.is_own).map((song) => song.id);
  }

  /** @param {any} event */
  #take(event) {
    const nowMs = performance.now();
    // A failure is the stream's to report.
    if (event.event === 'library') this.listSongs().then(this.#onChange, () => {});
    if (event.event === 'race') this.#race = event;
    if (event.event === 'speaker') this.roster.apply(event);
    if (event.event === 'bar') [this.#position, this.#positionMs] = [event, nowMs];
    if (event.event === 'session') {
      // The speakers' layers are another song's now.
      if (this.status && event.song !== this.status.song) this.#listing.now();
      [this.status, this.#statusMs, this.outage] = [event, nowMs, ''];
      [this.#position, this.#positionMs] = [event.position, nowMs];
    }
    if (event.event !== 'bar') this.#onChange();
  }

  async #list() {
    try {
      await this.roster.refresh(this.path, this.#onChange);
      this.#onChange();
      return Math.max(this.#leastListMs, listWaitMs(this.roster.byId.size));
    } catch {
      return RETRY_MS; // a failure is the stream's to report
    }
  }

  /** Slows the fetching of clock reports, while nobody looks at them. @param {number} ms */
  listAtMostEvery(ms) {
    if (ms < this.#leastListMs && this.status) this.#listing.now();
    this.#leastListMs = ms;
  }

  /** The session's race, once that is known. Events keep it up to date. */
  watchRace() {
    const before = this.#race;
    if (this.#hasAskedForRace) return before;
    this.#hasAskedForRace = true;
    call('GET', `${this.path}/race`).then(
      (race) => {
        if (this.#race === before) this.#race = race;
        this.#onChange();
      },
      () => (this.#hasAskedForRace = false),
    );
    return before;
  }

  get statusAgeS() {
    return (performance.now() - this.#statusMs) / 1000;
  }

  get path() {
    return `api/sessions/${this.name}`;
  }

  /** Where the music is now, counted on from the last event. Null in silence. */
  position() {
    if (!this.#position || this.outage) return null;
    const seconds = this.#position.seconds + (performance.now() - this.#positionMs) / 1000;
    return { ...this.#position, seconds: seconds % this.#position.of_seconds };
  }

  /** The scene that is playing, with its time counted on from the last event. */
  scene() {
    const scene = this.status?.scene;
    const seconds = (scene?.seconds_left ?? 0) - this.statusAgeS;
    return scene && seconds > 0 ? { ...scene, seconds_left: seconds } : null;
  }

  secondsToPending() {
    return Math.max(0, (this.status?.pending?.in_seconds ?? 0) - this.statusAgeS);
  }

  /**
   * Asks for a change, whose effect comes back as an event. Tells the host of a failure, and resolves to false.
   * @param {string} method
   * @param {string} path under the session's
   * @param {object} [body]
   * @param {string} [session] the path of one that the console has since left
   */
  async ask(method, path, body, session = this.path) {
    return Boolean(await this.request(method, path, body, session));
  }

  /** As ask(), but resolves to the answer, or to undefined.
   * @type {(method: string, path: string, body?: object, session?: string) => Promise<any>} */
  async request(method, path, body, session = this.path) {
    try {
      return await call(method, session + path, body);
    } catch (error) {
      notify(explain(error));
      return undefined;
    }
  }
}
