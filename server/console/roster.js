/** @import { Speaker } from './types.js' */

const PLOTTED_REPORTS = 40;

/** The speakers of one session, from whole lists and the events between them. */
export class Roster {
  /** @type {Map<string, Speaker>} */
  byId = new Map();
  /** @type {Map<string, number[]>} each speaker's latest estimates of its sync error in µs, oldest first */
  errors = new Map();
  /** @type {{what: string, speaker: Speaker}[] | undefined} */
  #sinceAsked;

  /** @param {{what: string, speaker: Speaker}} event */
  apply(event) {
    this.#sinceAsked?.push(event);
    if (event.what === 'left') this.byId.delete(event.speaker.id);
    else this.byId.set(event.speaker.id, event.speaker);
  }

  /** Events that overtake the list are applied to it again. @param {Promise<{speakers: Speaker[]}>} asked */
  async refresh(asked) {
    this.#sinceAsked = [];
    const overtaking = this.#sinceAsked;
    const { speakers } = await asked.finally(() => (this.#sinceAsked = undefined));
    this.byId = new Map(speakers.map((speaker) => [speaker.id, speaker]));
    for (const event of overtaking) this.apply(event);
    this.errors = new Map(speakers.map((speaker) => [speaker.id, this.#extendErrors(speaker)]));
  }

  /** @param {Speaker} speaker */
  #extendErrors({ id, clock, state }) {
    const errors = this.errors.get(id) ?? [];
    if (clock && state !== 'away' && errors.push(clock.uncertainty_us) > PLOTTED_REPORTS) errors.shift();
    return errors;
  }

  inSeatOrder() {
    return [...this.byId.values()].sort((a, b) => a.seat - b.seat);
  }
}
