import { childrenByName } from '../../../common/web/control/controls.js';
import { element } from '../../../common/web/dom.js';

/**
 * A menu whose choice is saved. Keys that move through it while it is closed choose nothing until Enter is pressed.
 * @param {string} label
 * @param {(value: string) => unknown} onChoose
 */
export function makeMenu(label, onChoose) {
  const node = element('select', { 'aria-label': label });
  let [shown, isKeyDown, isBrowsing] = ['', false, false];
  const groupsFor = childrenByName(node, (text) => {
    const [heading, ...names] = /** @type {string[]} */ (JSON.parse(text));
    const options = names.map((value) => element('option', { value }, value));
    return {
      node: names.length
        ? element('optgroup', { label: heading }, ...options)
        : element('option', { value: '' }, heading),
    };
  });

  function settle() {
    isBrowsing = false;
    if (node.value !== shown) node.value = shown;
  }

  function choose() {
    const { value } = node;
    settle();
    if (value !== shown) onChoose(value);
  }

  node.addEventListener('keydown', (event) => {
    if (event.key === 'Escape') settle();
    if (event.key !== 'Enter' || !isBrowsing) return;
    event.preventDefault();
    choose();
  });
  // A key changes a closed menu within its own event; a choice from an open one comes later.
  for (const type of ['keydown', 'keypress'])
    node.addEventListener(type, () => {
      isKeyDown = true;
      setTimeout(() => (isKeyDown = false));
    });
  node.addEventListener('change', () => (isKeyDown ? (isBrowsing = true) : choose()));
  node.addEventListener('blur', settle);
  return {
    node,
    /**
     * @param {string} first the text of the choice whose value is empty
     * @param {string[][]} groups each a heading and its names
     * @param {string} [value]
     */
    show(first, groups, value = '') {
      groupsFor([[first], ...groups.filter((group) => group.length > 1)].map((group) => JSON.stringify(group)));
      shown = value;
      if (!isBrowsing) settle();
    },
  };
}
