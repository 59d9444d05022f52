/** @import { Speaker } from './types.js' */
import { readAsItComes } from '../../common/web/control/api.js';

const PLOTTED_REPORTS = 40;
// Clock reports are not events, so they are fetched: less often in a crowd, whose list costs the server more.
const LIST_MS = 1000;
const LIST_MS_PER_SPEAKER = 3;
// A name cannot hold either, since its quotation marks are escaped.
const [LIST_START, BETWEEN_SPEAKERS] = ['"speakers":[', '},{"id":"'];
const HEAD_CHARACTERS = 32768; // a tall screenful of speakers

/** @param {number} speakers in the last answer */
export const listWaitMs = (speakers) => Math.max(LIST_MS, speakers * LIST_MS_PER_SPEAKER);

/** The whole speakers at the start of a session's status. @type {(text: string) => Speaker[]} */
function speakersAtHead(text) {
  const [start, end] = [text.indexOf(LIST_START), text.lastIndexOf(BETWEEN_SPEAKERS, HEAD_CHARACTERS)];
  return start >= 0 && end > start ? JSON.parse(`[${text.slice(start + LIST_START.length, end)}}]`) : [];
}

/** The speakers of one session, from whole lists and the events between them. */
export class Roster {
  /** @type {Map<string, Speaker>} */
  byId = new Map();
  /** @type {Map<string, number[]>} each speaker's latest estimates of its sync error in µs, oldest first */
  errors = new Map();
  /** False until a list has arrived to its end. */
  isWhole = false;
  /** @type {{what: string, speaker: Speaker}[] | undefined} */
  #sinceAsked;

  /** @param {{what: string, speaker: Speaker}} event */
  apply(event) {
    this.#sinceAsked?.push(event);
    this.#put(event);
  }

  /** @param {{what: string, speaker: Speaker}} event */
  #put({ what, speaker }) {
    if (what === 'left') this.byId.delete(speaker.id);
    else this.byId.set(speaker.id, speaker);
  }

  /**
   * A crowd's list is megabytes long, so the head of the first is taken while the rest is on its way.
   * @param {string} path of the session
   * @param {() => void} onHead
   */
  async refresh(path, onHead) {
    let [text, wantsHead] = ['', !this.isWhole];
    this.#sinceAsked = [];
    try {
      await readAsItComes(path, new AbortController(), (more) => {
        text += more;
        if (!wantsHead || text.length < HEAD_CHARACTERS) return;
        wantsHead = false;
        this.#take(speakersAtHead(text));
        onHead();
      });
      /** @type {{speakers: Speaker[]}} */
      const { speakers } = JSON.parse(text);
      this.#take(speakers);
      this.errors = new Map(speakers.map((speaker) => [speaker.id, this.#extendErrors(speaker)]));
      this.isWhole = true;
    } finally {
      this.#sinceAsked = undefined;
    }
  }

  /** Events that have overtaken a list are applied to it again. @param {Speaker[]} speakers */
  #take(speakers) {
    this.byId = new Map(speakers.map((speaker) => [speaker.id, speaker]));
    for (const event of this.#sinceAsked ?? []) this.#put(event);
  }

  /** @param {Speaker} speaker */
  #extendErrors({ id, clock, state }) {
    const errors = this.errors.get(id) ?? [];
    if (clock && state !== 'away' && errors.push(clock.uncertainty_us) > PLOTTED_REPORTS) errors.shift();
    return errors;
  }

  /** How many speakers each layer can be heard from. */
  countPlayers() {
    /** @type {Map<string, number>} */
    const players = new Map();
    for (const { layers, sounding } of this.byId.values())
      if (sounding) for (const layer of layers) players.set(layer, (players.get(layer) ?? 0) + 1);
    return players;
  }

  inSeatOrder() {
    return [...this.byId.values()].sort((a, b) => a.seat - b.seat);
  }
}
