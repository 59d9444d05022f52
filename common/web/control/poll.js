/** Looks at something again and again, one look at a time, and not while the page is hidden. */
export class Poll {
  #isOn = false;
  #isLooking = false;
  #isDue = false;
  #timer = 0;
  #look;

  /** @param {() => Promise<number>} look resolves to the milliseconds until the next one, and never rejects */
  constructor(look) {
    this.#look = look;
    document.addEventListener('visibilitychange', () => this.#isOn && this.now());
  }

  /** Starts it, or brings the next look forward. */
  async now() {
    clearTimeout(this.#timer);
    this.#isOn = this.#isDue = true;
    if (this.#isLooking || document.hidden) return;
    [this.#isLooking, this.#isDue] = [true, false];
    const waitMs = await this.#look();
    this.#isLooking = false;
    if (this.#isOn) this.#timer = setTimeout(() => this.now(), this.#isDue ? 0 : waitMs);
  }

  stop() {
    clearTimeout(this.#timer);
    this.#isOn = false;
  }
}
