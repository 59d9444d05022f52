const PEDAL_KEYS = ['Space', 'ArrowUp'];

/**
 * Tells whether any finger, or a pedal key, is down.
 * @param {HTMLElement} surface
 * @param {(held: boolean) => void} onChange
 */
export function watchThumb(surface, onChange) {
  /** @type {Set<number | string>} */
  const down = new Set();
  /** @type {(which: number | string, isDown: boolean) => void} */
  const note = (which, isDown) => {
    if (isDown) down.add(which);
    else down.delete(which);
    onChange(down.size > 0);
  };
  const isOnControl = (/** @type {Event} */ { target }) => target instanceof Element && target.closest('.race-panel, button');

  surface.addEventListener('pointerdown', (event) => isOnControl(event) || note(event.pointerId, true));
  addEventListener('pointerup', ({ pointerId }) => note(pointerId, false));
  addEventListener('pointercancel', ({ pointerId }) => note(pointerId, false));
  // A long press would bring up a menu or a magnifier.
  for (const type of ['touchstart', 'contextmenu'])
    surface.addEventListener(type, (event) => isOnControl(event) || event.preventDefault(), { passive: false });

  addEventListener('keydown', ({ code }) => !surface.hidden && PEDAL_KEYS.includes(code) && note(code, true));
  addEventListener('keyup', ({ code }) => note(code, false));
  addEventListener('blur', () => {
    down.clear();
    onChange(false);
  });
}
