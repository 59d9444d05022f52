// Few guests need "Check this phone", so it is fetched when the settings are opened.
import { byId } from '../../../common/web/dom.js';

/** @type {typeof import('./check.js').wireCheck} */
export function offerCheck(core, output) {
  const button = byId('open-check', HTMLButtonElement);
  let [tries, isAsked] = [0, false];
  button.disabled = true;
  byId('open-settings').addEventListener('click', async () => {
    if (isAsked) return;
    isAsked = true;
    try {
      // A browser remembers a failed import by its address.
      const address = `${new URL('./check.js', import.meta.url)}${tries++ ? `?${tries}` : ''}`;
      (await import(address)).wireCheck(core, output);
      button.disabled = false;
    } catch {
      isAsked = false;
    }
  });
}
