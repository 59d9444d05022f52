/** @import { ImportStatus } from './types.js' */
// Uploads and edits, each followed through its import, and the meter that shows them.
import { call, explain, Refusal, send } from '../../../common/web/control/api.js';
import { button, clockTime } from '../../../common/web/control/controls.js';
import { icon } from '../../../common/web/control/icons.js';
import { element, setText } from '../../../common/web/dom.js';
import { inPlainWords } from './words.js';

const PIECE_BYTES = 1_000_000; // what nginx lets through unless told otherwise
const POLL_MS = 100;
const SETTLING_MS = 1000;

/** @param {(songId: string) => Promise<unknown>} onDone */
export function makeChanges(onDone) {
  const [stage, left] = [element('b'), element('small')];
  const bar = element('progress', { max: '1', 'aria-label': 'Progress' });
  const problem = element('span', { role: 'alert' });
  const dismiss = button({ class: 'button square', 'aria-label': 'Dismiss' }, () => complain(''), icon('close'));
  const banner = element('div', { class: 'banner', hidden: '' }, problem, dismiss);
  const meter = element(
    'div',
    { class: 'panel meter', hidden: '' },
    stage,
    left,
    bar,
    button({}, () => cancel(), 'Cancel'),
  );
  let cancel = () => {};
  let isUploading = false;
  let changing = '';

  /** @param {string} text */
  function complain(text) {
    banner.hidden = !text;
    setText(problem, inPlainWords(text));
  }

  /**
   * @param {string} what
   * @param {number} share
   * @param {number | null} secondsLeft
   */
  function show(what, share, secondsLeft) {
    setText(stage, what[0].toUpperCase() + what.slice(1));
    setText(
      left,
      `${Math.floor(100 * share)}%${secondsLeft === null ? '' : ` · ${clockTime(Math.ceil(secondsLeft))} left`}`,
    );
    bar.value = share;
  }

  /**
   * @param {ImportStatus} status
   * @param {() => void} onSuccess
   */
  async function follow(status, onSuccess) {
    let cancelled = false;
    cancel = () => {
      cancelled = true;
      call('DELETE', 'api/import').catch(() => {}); // the next poll tells of a server that is away
    };
    for (; status.state === 'running'; status = await call('GET', 'api/import')) {
      const which = status.of_songs ? `Song ${status.of_songs.join(' of ')}: ` : '';
      show(which + status.stage, status.share, status.seconds_left);
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
    if (status.state !== 'done')
      return complain(cancelled ? '' : (status.cause ?? 'The server restarted during the import.'));
    onSuccess();
    if (!cancelled) complain((status.left_out ?? []).join('\n'));
    await onDone(status.song);
  }

  /**
   * @param {import('./picked.js').Picked} picked
   * @param {string | undefined} replaces
   */
  async function upload({ name, files }, replaces) {
    if (!files.length) throw new Refusal(0, 'there are no files in that');
    const bytes = files.reduce((sum, { file }) => sum + file.size, 0);
    const [beganMs, stop] = [performance.now(), new AbortController()];
    cancel = () => stop.abort();
    const path = `api/uploads/${(await call('POST', 'api/uploads', { name, bytes, replaces })).id}`;
    isUploading = true;
    try {
      let sent = 0;
      for (const each of files) {
        await send('POST', `${path}/files`, { path: each.path }, stop.signal);
        for (let start = 0; start < each.file.size; start += PIECE_BYTES) {
          const ms = performance.now() - beganMs;
          show(`Uploading ${name}`, sent / bytes, sent && ms > SETTLING_MS ? (ms / 1000) * (bytes / sent - 1) : null);
          const piece = each.file.slice(start, start + PIECE_BYTES);
          await send('POST', `${path}/bytes`, piece, stop.signal);
          sent += piece.size;
        }
      }
      return await call('POST', `${path}/import`);
    } catch (error) {
      call('DELETE', path).catch(() => {}); // the server has dropped it already, or will at its next start
      if (!stop.signal.aborted) throw error;
    } finally {
      isUploading = false;
    }
  }

  /** @param {() => Promise<ImportStatus | undefined>} begin */
  async function run(begin, onSuccess = () => {}) {
    if (!meter.hidden) return complain('One song at a time: wait for this one, or cancel it.');
    complain('');
    show('starting', 0, null);
    meter.hidden = false;
    try {
      const status = await begin();
      if (status) await follow(status, onSuccess);
    } catch (error) {
      complain(explain(error));
    }
    meter.hidden = true;
  }

  return {
    node: element('div', { class: 'changes' }, meter, banner),
    isUploading: () => isUploading,
    isChanging: () => Boolean(changing),
    /** @type {(picked: import('./picked.js').Picked, replaces?: string) => unknown} */
    upload: (picked, replaces) => run(() => upload(picked, replaces)),
    /**
     * A second press while the first is under way does nothing.
     * @param {string} songId
     * @param {'edits' | 'undo' | 'accept'} what
     * @param {object} [body]
     * @param {() => void} [onSuccess]
     */
    async change(songId, what, body, onSuccess) {
      if (changing === songId) return;
      changing ||= songId;
      await run(() => call('POST', `api/songs/${songId}/${what}`, body), onSuccess);
      if (changing === songId) changing = '';
    },
    /** Picks up an import that was begun before the page was opened. */
    async resume() {
      const status = await call('GET', 'api/import');
      if (status.state === 'running' && meter.hidden) run(async () => status);
    },
  };
}
