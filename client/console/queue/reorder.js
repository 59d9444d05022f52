// Moves a list's row by its handle: with a finger, a mouse, or the arrow keys.

/**
 * The rows only slide while it is held. The list is drawn anew from the answer to `onMove`.
 * @param {HTMLElement} handle
 * @param {HTMLElement} row
 * @param {(to: number) => Promise<unknown>} onMove with the row's new index
 * @param {(isHeld: boolean) => void} onHold
 */
export function reorderBy(handle, row, onMove, onHold) {
  const siblings = () => /** @type {HTMLElement[]} */ ([...(row.parentElement?.children ?? [])]);

  handle.addEventListener('keydown', (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    event.stopPropagation();
    const to = siblings().indexOf(row) + step;
    if (to >= 0 && to < siblings().length) onMove(to);
  });

  handle.addEventListener('pointerdown', (down) => {
    const [rows, list, drag] = [siblings(), /** @type {HTMLElement} */ (row.parentElement), new AbortController()];
    const from = rows.indexOf(row);
    const pitch = rows.length > 1 ? rows[1].offsetTop - rows[0].offsetTop : 1;
    const start = down.clientY + list.scrollTop;
    let to = from;

    /** @param {PointerEvent} event */
    function slide({ clientY }) {
      const { top, bottom } = list.getBoundingClientRect();
      list.scrollTop += Math.max(0, clientY - bottom) + Math.min(0, clientY - top);
      const moved = Math.max(-from * pitch, Math.min(clientY + list.scrollTop - start, (rows.length - 1 - from) * pitch));
      to = from + Math.round(moved / pitch);
      rows.forEach((each, index) => {
        const aside = Number(index >= to && index < from) - Number(index <= to && index > from);
        each.style.transform = `translateY(${each === row ? moved : aside * pitch}px)`;
      });
    }

    /** @param {PointerEvent} event */
    async function end({ type }) {
      drag.abort();
      if (type === 'pointerup' && to !== from) await onMove(to);
      rows.forEach((each) => each.style.removeProperty('transform'));
      row.classList.remove('dragged');
      onHold(false);
    }

    handle.setPointerCapture(down.pointerId);
    handle.addEventListener('pointermove', slide, { signal: drag.signal });
    for (const type of /** @type {const} */ (['pointerup', 'pointercancel']))
      handle.addEventListener(type, end, { signal: drag.signal });
    row.classList.add('dragged');
    onHold(true);
  });
}
