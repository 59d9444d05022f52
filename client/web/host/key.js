// The key that makes this phone the host of its session.
/** @import { Store } from '../storage.js' */
import { sessionName } from '../session_name.js';
import { tabStore } from '../storage.js';

const FRAGMENT = '#key=';

const entry = () => `key.${sessionName()}`;

/** As it goes into an address. It is here too, for a browser that refuses storage. */
let held = '';

/** Whether the key has come since the page was opened, and the controls have not been shown for it yet. */
export const news = { hasNewKey: false };

// A key in the address may be the server's own, which lasts only as long as the tab, as it does in the console.
function takeKeyFromAddress() {
  if (!location.hash.startsWith(FRAGMENT)) return;
  tabStore.write(entry(), (held = location.hash.slice(FRAGMENT.length)));
  history.replaceState(null, '', location.pathname);
}

/** @param {Store} store */
export const hostKey = (store) => held || tabStore.read(entry()) || store.read(entry()) || '';

/** A room's key outlasts the tab. @type {(store: Store, key: string) => void} */
export function keepRoomKey(store, key) {
  store.write(entry(), (held = key));
  store.write('room', sessionName());
  news.hasNewKey = true;
}

/** @param {Store} store */
export function forgetKey(store) {
  for (const each of [tabStore, store]) if (each.read(entry())) each.write(entry(), '');
  if (store.read('room') === sessionName()) store.write('room', '');
  held = '';
}

takeKeyFromAddress();
addEventListener('hashchange', takeKeyFromAddress);
