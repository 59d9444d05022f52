// What the page says when it is not simply playing, and what the guest can try.
import { ownLayers } from '../../../common/web/core.js';

const SLOW_MS = 5000; // to join; it usually takes under a second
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
const SAME_WIFI = 'Check that you are on the same Wi-Fi as the host, and try turning off mobile data and any VPN.';

export const UNSUPPORTED = trouble(
  'This browser cannot play along',
  'It needs iOS 16.4, Chrome 91 or Firefox 98, or anything newer. In Lockdown Mode, allow this site in the page menu.',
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

/** @type {(resume: () => void) => GateMessage} */
export const interrupted = (resume) => ({
  ...trouble('The sound has stopped', 'A call, the lock screen or another app took it. Your seat is still yours.'),
  button: 'Play on',
  act: resume,
});

/** @type {(refusal: import('../speaker/protocol.js').Refusal, join: () => void) => GateMessage} */
export function refused({ code, error }, join) {
  switch (code) {
    case 'locked':
      return trouble(
        'The room is locked',
        'Ask the host to unlock it. Keep this page open and you will join by yourself.',
      );
    case 'full':
      return trouble('The room is full', 'Keep this page open and you will join when a seat is free.');
    case 'removed':
      return { ...trouble('You have left the room', 'The host removed this phone.'), button: 'Join again', act: join };
    case 'protocol':
      return { ...trouble('This page is out of date', 'The server has changed since you opened it.'), ...RELOAD };
    default:
      return {
        ...trouble('The server turned this phone away', 'Reload, or show this to the host.'),
        ...RELOAD,
        hint: error,
      };
  }
}

/** @type {(follower: Follower) => GateMessage} */
export function joining({ connected, lostAtMs, cannotDownload, state }) {
  if (connected && state?.session.timeline?.length === 0)
    return trouble('No music yet', 'The host’s song is not ready. Keep this page open and it will start.');
  if (performance.now() - lostAtMs < SLOW_MS || (connected && !cannotDownload)) return welcome(undefined);
  return { ...trouble('Cannot reach the host', SAME_WIFI), hint: 'Still trying…' };
}

/**
 * A line over the picture, or none.
 * @type {(follower: Follower, view: import('../../../common/web/core.js').View) => string}
 */
export function notice(follower, view) {
  const { state, connected, lostAtMs, cannotDownload } = follower;
  if (!connected && performance.now() - lostAtMs > BLIP_MS) return 'Lost the host. Reconnecting: check your Wi-Fi.';
  if (cannotDownload) return 'The music will not download. Move closer to the Wi-Fi.';
  if (state?.session.mode === 'pinned' && !ownLayers(view).length) return 'The host has not given this phone a layer';
  if (!follower.ready) return 'Loading your layer…';
  if (!view.playing || !state) return 'Waiting for the music to start';
  if (state.session.muted || !state.session.volume) return 'The host has muted the room';
  if (state.speaker.muted) return 'The host has muted this phone';
  if (!state.speaker.volume) return 'Your volume is at zero. Raise it in the settings.';
  const heard = ownLayers(view).some((layer) => state.session.levels?.[layer] !== 0);
  return heard ? '' : 'The host has muted your layer';
}
