const FRAGMENT = '#key=';

// The host key lasts as long as the tab: on another network, the same address is somebody else's server.
// The staff key can do little, and must still be there when the page is opened from a bookmark next month.
const role = document.body.dataset.role;
const storage = () => (role === 'staff' ? localStorage : sessionStorage);

/** @type {Map<string, string>} for a browser that refuses storage */
const unsaved = new Map();

/** @param {string} name */
export function recall(name) {
  try {
    return unsaved.get(name) ?? storage().getItem(`tutti-${role}-${name}`) ?? '';
  } catch {
    return '';
  }
}

/**
 * @param {string} name
 * @param {string} value
 */
export function remember(name, value) {
  try {
    storage().setItem(`tutti-${role}-${name}`, value);
  } catch {
    unsaved.set(name, value);
  }
}

/** Whether it could be a key at all; fetch throws on a header that is not ASCII. @param {string} text */
export const isKeyShaped = (text) => /^[!-~]{1,256}$/.test(text);

/** Moves a key from the address bar, where a projector would show it, into storage. Says whether there was one. */
export function takeKeyFromAddress() {
  if (!location.hash.startsWith(FRAGMENT)) return false;
  const encoded = location.hash.slice(FRAGMENT.length);
  history.replaceState(null, '', location.pathname);
  try {
    remember('key', decodeURIComponent(encoded));
  } catch {
    remember('key', encoded); // typed by hand, with a bare %
  }
  return true;
}
