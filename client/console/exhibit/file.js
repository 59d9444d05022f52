// The config file: what is wrong with it, and its export, restore and reload.
/** @import { Config } from './state.js' */
import { call, explain, Refusal, send } from '../../../common/web/control/api.js';
import { button, openDialog, panel } from '../../../common/web/control/controls.js';
import { notify } from '../../../common/web/control/notice.js';
import { element, setText } from '../../../common/web/dom.js';

const MAX_FILE_BYTES = 1 << 20;
const DOWNLOAD_LINK_MS = 60000;

/** What is wrong with the file on disk, or nothing. @param {Config | undefined} config */
export function describeFileTrouble(config) {
  if (config?.error)
    return `The config file on disk has a mistake: ${config.error}. The last good one is running. Correct the file or restore one before you change anything here.`;
  if (config?.unsaved)
    return `The config file cannot be saved: ${config.unsaved}. Changes will be lost at a restart, so export them.`;
  return '';
}

async function exportFile() {
  const href = URL.createObjectURL(await (await send('GET', 'api/exhibit/file')).blob());
  element('a', { href, download: 'exhibit.json' }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_LINK_MS);
}

/** @type {(file: File, edits: import('./edits.js').Edits) => Promise<string>} */
async function restore(file, edits) {
  if (file.size > MAX_FILE_BYTES) throw new Refusal(0, 'it is over the limit of 1 MB');
  /** @type {{ignored: string[]}} */
  const { ignored } = edits.note(`the restore of ${file.name}`, await call('POST', 'api/exhibit/file', file));
  const note = ` Ignored, because only the file on the server’s disk can set them: ${ignored.join(', ')}.`;
  return `Restored ${file.name}.${ignored.length ? note : ''}`;
}

/** @param {import('../room.js').Room} room */
export function makeFilePanel(room) {
  const trouble = element('p', { class: 'banner', role: 'alert' });
  const outcome = element('p', { class: 'outcome', role: 'status' });
  const facts = Object.fromEntries(['File', 'Volume ceiling', 'Hooks', 'OSC'].map((term) => [term, element('dd')]));
  const picker = element('input', { type: 'file', accept: '.json,application/json', hidden: '' });

  /** The outcome stays on show, since a line number is needed while the file is mended.
   * @type {(work: Promise<string>, failed: string) => Promise<void>} */
  async function report(work, failed) {
    setText(outcome, '');
    try {
      setText(outcome, await work);
      outcome.dataset.state = 'good';
    } catch (error) {
      setText(outcome, error instanceof Refusal ? `${failed}: ${error.message}` : explain(error));
      outcome.dataset.state = 'bad';
    }
    await room.listSongs().catch(() => {}); // a server that is away has been reported
    room.exhibit.poll.now();
  }

  /** @param {File} file */
  function askToRestore(file) {
    const go = () => {
      dialog.close();
      report(restore(file, room.exhibit.edits), `${file.name} was not restored, and nothing has changed`);
    };
    const warning = element(
      'p',
      {},
      `${file.name} takes the place of every session's playlist, hours and floor plan, the time zone and OSC.`,
    );
    const choices = [button({}, () => dialog.close(), 'Cancel'), button({ class: 'button primary' }, go, 'Restore')];
    const dialog = openDialog(
      'Restore the config',
      element('div', { class: 'stack' }, warning, element('div', { class: 'inline' }, ...choices)),
    );
  }

  picker.addEventListener('change', () => {
    if (picker.files?.length) askToRestore(picker.files[0]);
    picker.value = '';
  });

  async function reload() {
    const { edit } = room.exhibit.edits.note('the reload', await call('POST', 'api/exhibit/reload'));
    const dropped = ' The changes that could not be saved are gone; Undo brings them back.';
    return `Reloaded the file and the library.${edit ? dropped : ''}`;
  }

  const tools = [
    button({}, () => exportFile().catch((error) => notify(explain(error))), 'Export'),
    button({}, () => picker.click(), 'Restore…'),
    button({}, () => report(reload(), 'Not reloaded'), 'Reload from disk'),
  ];
  const list = element(
    'dl',
    { class: 'facts' },
    ...Object.entries(facts).flatMap(([term, value]) => [element('dt', {}, term), value]),
  );
  return {
    node: panel(
      'Config file',
      [],
      element('div', { class: 'stack' }, trouble, list, element('div', { class: 'inline' }, ...tools, picker), outcome),
    ),
    /** @param {Config} config */
    show(config) {
      setText(trouble, describeFileTrouble(config));
      setText(facts.File, config.path);
      setText(facts['Volume ceiling'], config.volume_ceiling < 100 ? String(config.volume_ceiling) : 'None');
      setText(facts.Hooks, config.hooks.join(', ') || 'None');
      setText(facts.OSC, config.osc_port === null ? 'Off' : `Port ${config.osc_port}`);
    },
  };
}
