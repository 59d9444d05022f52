// This console's edits of the config, which it can take back one by one, whatever other consoles have done since.
import { call, explain, Refusal } from '../../../common/web/control/api.js';
import { button } from '../../../common/web/control/controls.js';
import { notify } from '../../../common/web/control/notice.js';

const MOST_KEPT = 50; // as the server does

export class Edits {
  /** @type {{edit: string, what: string}[]} */
  made = [];
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /**
   * Makes calls one at a time, so that an old answer never replaces a newer one, and an undo never overtakes its edit.
   * @template Answer
   * @param {() => Promise<Answer>} work
   */
  inTurn(work) {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  /**
   * Keeps the edit that an answer names, and returns the answer.
   * @param {string} what as in "the change to door"
   * @param {any} answer
   */
  note(what, answer) {
    if (answer.edit) this.made = [...this.made, { edit: answer.edit, what }].slice(-MOST_KEPT);
    return answer;
  }

  undo() {
    return this.inTurn(async () => {
      const latest = this.made.pop();
      if (!latest) return;
      try {
        await call('POST', 'api/exhibit/undo', { edit: latest.edit });
        notify(`Undid ${latest.what}.`);
      } catch (error) {
        if (!(error instanceof Refusal) || error.code === 'config_invalid') this.made.push(latest);
        notify(explain(error));
      }
    });
  }
}

/**
 * @param {Edits} edits
 * @param {() => unknown} onUndone
 */
export function makeUndo(edits, onUndone) {
  const node = button({}, () => edits.undo().then(onUndone), 'Undo');
  return {
    node,
    show() {
      const latest = edits.made[edits.made.length - 1];
      node.disabled = !latest;
      node.title = latest ? `Undo ${latest.what}` : '';
    },
  };
}
