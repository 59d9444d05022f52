export const DOUBLE_TAP_MS = 400;
const SAME_PLACE_PIXELS = 24;

/**
 * Drops the second click of a double tap, which would land on whatever the first has put under the finger.
 * @param {string} selector of the parts of the page where the first or the second click falls
 */
export function dropDoubleTaps(selector) {
  let first = { atMs: -Infinity, x: 0, y: 0, isInside: false };
  /** @param {MouseEvent} event */
  function look(event) {
    const { detail, timeStamp, clientX: x, clientY: y, target } = event;
    if (!detail) return; // from the keyboard
    const isInside = target instanceof Element && Boolean(target.closest(selector));
    const isSecond = timeStamp - first.atMs < DOUBLE_TAP_MS && Math.hypot(x - first.x, y - first.y) < SAME_PLACE_PIXELS;
    if (isSecond && (isInside || first.isInside)) event.stopPropagation();
    else first = { atMs: timeStamp, x, y, isInside };
  }
  addEventListener('click', look, { capture: true });
}

/**
 * Call it when something has just appeared. The second half of a double tap, which was meant for whatever was there
 * before, then does nothing to it.
 * @param {HTMLElement} node
 */
export function ignoreSecondTap(node) {
  node.classList.add('arriving');
  setTimeout(() => node.classList.remove('arriving'), DOUBLE_TAP_MS);
}
