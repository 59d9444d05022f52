/** @import { Health } from '../../../common/web/control/health.js' */
import { call } from '../../../common/web/control/api.js';
import { healthWaitMs } from '../../../common/web/control/health.js';
import { Poll } from '../../../common/web/control/poll.js';
import { Edits } from './edits.js';

/**
 * @typedef {object} Config
 * @property {string} path
 * @property {string | null} error in the file on disk, while the last good one runs
 * @property {string | null} unsaved why it cannot be written
 * @property {number} volume_ceiling
 * @property {string[]} hooks
 * @property {number | null} osc_port
 * @property {string} staff_key
 * @property {string | null} time_zone as the config names it
 * @property {import('../../../common/web/control/health.js').Time} time
 */

/** What the console knows of the server as a whole: its config file, its clock and its health. */
export class Exhibit {
  /** @type {Config | undefined} */
  config;
  /** @type {Health | undefined} */
  health;
  /** How far the server's clock is ahead of this device's. */
  aheadS = 0;
  edits = new Edits();
  poll = new Poll(() => this.#look());
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  async #look() {
    try {
      /** @type {Config} */
      const config = await call('GET', 'api/exhibit');
      const aheadS = config.time.unix_s - Date.now() / 1000;
      Object.assign(this, { config, aheadS, health: await call('GET', 'api/health') });
      this.#onChange();
    } catch {
      // A server that is away is the event stream's to report.
    }
    return healthWaitMs(this.health);
  }
}
