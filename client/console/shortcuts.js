/** @param {() => import('./types.js').Part[]} parts the first that has a key gets it */
export function listenForShortcuts(parts) {
  addEventListener('keydown', (event) => {
    const target = /** @type {Element} */ (event.target);
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector('dialog[open]')) return;
    if (target.matches('input:not([type=range]), select, textarea')) return;
    if (event.key === ' ' && target.matches('button, summary')) return;
    // By position, since some keyboards need Shift for a digit.
    const key = /^Digit(\d)$/.exec(event.code)?.[1] ?? event.key.toLowerCase();
    const action = parts().find((part) => part.keys?.[key])?.keys?.[key];
    if (!action) return;
    event.preventDefault();
    if (!event.repeat) action();
  });

  // A clicked button would otherwise keep the focus, and take the space bar from play and stop.
  // A guarded one needs the focus to stay armed, and a marker to be moved by the arrow keys.
  addEventListener('click', ({ detail }) => {
    const focused = document.activeElement;
    if (detail && focused instanceof HTMLButtonElement && !focused.closest('dialog, .danger, .marker')) focused.blur();
  });
}
