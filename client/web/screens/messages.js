// What the page says when it is not simply playing, and what the guest can try.
import { ownLayers } from '../../../common/web/core.js';
import { isRoom, spellCode } from '../../../common/web/room_code.js';
import { sessionName } from '../session_name.js';
import { becomeAnother } from '../speaker/identity.js';

const SLOW_MS = 5000; // to join; it usually takes under a second
const NUMERIC_HOST = /^[\d.]+$|^\[/;
const BLIP_MS = 1500; // a link that is back within this is not worth a word

/** @typedef {import('./gate.js').GateMessage} GateMessage */
/** @typedef {import('../speaker/follower.js').Follower} Follower */

/** @type {(title: string, text: string) => GateMessage} */
const trouble = (title, text) => ({ title, text, troubled: true });

const RELOAD = { button: 'Reload', act: () => location.reload() };
const WELCOME = {
  title: 'Tutti',
  text: 'Every phone plays one layer of the song. Yours is next.',
  hint: 'Turn your volume up.',
};
const MUTED = 'The host has muted this phone';
const SAME_WIFI = 'Check that you are on the same Wi-Fi as the host, and try turning off mobile data and any VPN.';

export const UNSUPPORTED = trouble(
  'This browser cannot play along',
  'It needs iOS 16.4, Chrome 97 or Firefox 98, or anything newer. In Lockdown Mode, allow this site in the page menu.',
);

export const NOT_LOADED = { ...trouble('The page did not load', SAME_WIFI), ...RELOAD };

/** @type {(error: unknown) => GateMessage} */
export const broken = (error) => ({
  ...trouble('The sound could not start', 'Disconnect any headphones and reload, or try another browser.'),
  ...RELOAD,
  hint: String(error),
});

/** @type {(join: (() => void) | undefined) => GateMessage} */
export const welcome = (join) => ({ ...WELCOME, button: join ? 'Join in' : 'Joining…', act: join });

/** @type {(resume: () => void, follower: Follower) => GateMessage} */
export const interrupted = (resume, { state }) => ({
  ...trouble('The sound has stopped', 'A call, the lock screen or another app interrupted it. You keep your layer.'),
  button: 'Play on',
  act: resume,
  hint: state?.speaker.muted ? MUTED : '',
});

/** @type {(refusal: import('../speaker/protocol.js').Refusal, join: () => void, create: () => void) => GateMessage} */
export function refused({ code, error }, join, create) {
  switch (code) {
    case 'locked':
      return trouble(
        'The room is locked',
        'Ask the host to unlock it. Keep this page open and you will join automatically.',
      );
    case 'full':
      return trouble('The room is full', 'Keep this page open and you will join when somebody leaves.');
    case 'removed':
      return { ...trouble('You have left the room', 'The host removed this phone.'), button: 'Join again', act: join };
    case 'replaced':
      return {
        ...trouble('Playing in another tab', 'A newer tab has taken over, with your name and settings. You can close this one.'),
        button: 'Play here instead',
        act: join,
        other: { button: 'Make this tab another speaker', act: becomeAnother },
      };
    case 'too_many_guesses':
      return trouble(
        'Too many wrong codes',
        'Somebody on your network has tried too many room codes. Keep this page open and it will try again.',
      );
    case 'unknown':
      if (isRoom(sessionName()))
        return {
          ...trouble(`There is no room ${spellCode(sessionName())}`, 'It has ended, or the code is mistyped.'),
          button: 'Start again',
          act: () => location.assign('../../'),
        };
      return {
        ...trouble(`There is no session “${sessionName()}”`, 'It has ended, or the address is mistyped. Scan the host’s code again.'),
        button: 'Start it as a new one',
        act: create,
        other: { button: 'Join the main session', act: () => location.assign('../../') },
      };
    case 'protocol':
      return { ...trouble('This page is out of date', 'The server has changed since you opened it.'), ...RELOAD };
    default:
      return {
        ...trouble('The server refused this phone', 'Reload, or show this to the host.'),
        ...RELOAD,
        hint: error,
      };
  }
}

/** Safari 26 can load a page from a numeric address and never open its WebSocket. @param {string} localName */
function blocked(localName) {
  const message = trouble(
    'The connection to the host is blocked',
    'Your Wi-Fi is fine. This browser, a VPN or a firewall is blocking the live connection.',
  );
  if (!localName || !NUMERIC_HOST.test(location.hostname)) return { ...message, hint: 'Try another browser. Still trying…' };
  return { ...message, button: `Try ${localName}`, act: () => (location.hostname = localName), hint: 'Or try another browser.' };
}

/** @type {(follower: Follower, host: import('../host_check.js').HostCheck) => GateMessage} */
export function joining({ connected, lostAtMs, cannotDownload, state }, host) {
  if (connected && state?.session.timeline?.length === 0)
    return trouble('No music yet', 'The host’s song is not ready. Keep this page open and it will start.');
  if (performance.now() - lostAtMs < SLOW_MS || (connected && !cannotDownload)) return welcome(undefined);
  const answer = connected ? null : host.look();
  if (answer === undefined) return welcome(undefined);
  if (answer) return blocked(answer.local_name ?? '');
  return { ...trouble('Cannot reach the host', SAME_WIFI), hint: 'Still trying…' };
}

/**
 * A line over the picture, or none.
 * @type {(follower: Follower, view: import('../../../common/web/core.js').View, news: import('./news.js').News) => string}
 */
export function notice(follower, view, news) {
  const { state, connected, lostAtMs, cannotDownload } = follower;
  const latest = news.read();
  if (!connected && performance.now() - lostAtMs > BLIP_MS) return 'Lost the host. Reconnecting: check your Wi-Fi.';
  if (cannotDownload) return 'The music will not download. Move closer to the Wi-Fi.';
  if (state?.speaker.volume === 0 && !state.speaker.muted)
    return `${news.isOwnVolume ? 'Your volume is at zero' : 'The host has set your volume to zero'}. Raise it in the settings.`;
  if (latest) return latest;
  if (state?.session.mode === 'pinned' && !ownLayers(view).length) return 'The host has not given this phone a layer';
  if (state?.speaker.muted) return MUTED;
  if (!follower.ready || !state) return 'Loading your layer…';
  if (state.session.muted || !state.session.volume) return 'The host has muted the room';
  if (state.speaker.tuning?.hush_until) return 'Tuning the room: hold still and keep quiet';
  if (!view.playing) return 'Waiting for the music to start';
  const heard = ownLayers(view).some((layer) => state.session.levels?.[layer] !== 0);
  return heard ? '' : 'The host has muted your layer';
}
