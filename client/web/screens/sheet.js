import { byId } from '../../../common/web/dom.js';
import { ignoreSecondTap } from '../../../common/web/double_tap.js';

/**
 * Wires the dialog #NAME to its buttons #open-NAME and #close-NAME. A tap beside it closes it too.
 * @param {string} name
 * @param {() => void} opened
 */
export function wireSheet(name, opened) {
  const dialog = byId(name, HTMLDialogElement);
  byId(`open-${name}`).onclick = () => {
    dialog.showModal();
    ignoreSecondTap(dialog);
    opened();
  };
  byId(`close-${name}`).onclick = () => dialog.close();
  // Not on a click, which also ends a drag that began on a slider.
  dialog.onpointerdown = ({ target }) => {
    dialog.onclick = target === dialog ? () => dialog.close() : null;
  };
  return dialog;
}
