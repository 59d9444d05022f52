import { call, explain } from '../../common/web/control/api.js';
import { button, counted, field, form, guardedButton, openDialog } from '../../common/web/control/controls.js';
import { notify } from '../../common/web/control/notice.js';
import { element } from '../../common/web/dom.js';
import { DEFAULT_SESSION } from './room.js';

/** The dialog in which sessions are chosen, created and ended. @param {import('./room.js').Room} room */
export function openSessions(room) {
  /** @param {unknown} error */
  const complain = (error) => notify(explain(error));
  const list = element('ul', { class: 'choices' });
  const name = element('input', { required: '', autocapitalize: 'none', placeholder: 'Its name' });
  const create = () => call('POST', 'api/sessions', { name: name.value.trim() }).then(choose, complain);
  const dialog = openDialog(
    'Sessions',
    element('p', { class: 'quiet' }, 'Each session has its own speakers, song and join code.'),
    list,
    form('inline', create, field('New session', name), element('button', { class: 'button primary' }, 'Create')),
  );

  /** @param {import('./types.js').Session} status */
  function choose({ session }) {
    dialog.close();
    room.open(session);
  }

  /** @param {string} session */
  async function end(session) {
    const wasOpen = session === room.name;
    if (wasOpen) room.open(DEFAULT_SESSION);
    await call('DELETE', `api/sessions/${session}`).catch((error) => {
      complain(error);
      if (wasOpen) room.open(session);
    });
    await fill();
  }

  /** @param {import('./types.js').Session} status */
  function row(status) {
    const { session, speaker_count: speakers, playing, song } = status;
    const choice = button(
      { class: 'choice', 'aria-current': String(session === room.name) },
      () => choose(status),
      element('b', {}, session),
      element('small', {}, `${counted(speakers, 'speaker')} · ${playing ? song : 'silent'}`),
    );
    const canEnd = session !== DEFAULT_SESSION && !speakers;
    return element('li', {}, choice, canEnd ? guardedButton('End', () => end(session)) : '');
  }

  function fill() {
    return call('GET', 'api/sessions').then(({ sessions }) => list.replaceChildren(...sessions.map(row)), complain);
  }

  fill();
}
