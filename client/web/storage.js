// A browser that blocks storage throws at any touch of it. The page then works, but remembers nothing.

/** @param {'localStorage' | 'sessionStorage'} area */
const store = (area) => ({
  /** @param {string} key */
  read(key) {
    try {
      return window[area].getItem(`tutti.${key}`);
    } catch {
      return null;
    }
  },
  /** @type {(key: string, value: string) => boolean} */
  write(key, value) {
    try {
      window[area].setItem(`tutti.${key}`, value);
      return true;
    } catch {
      return false;
    }
  },
});

/** @typedef {ReturnType<typeof store>} Store */

export const deviceStore = store('localStorage');
export const tabStore = store('sessionStorage');
