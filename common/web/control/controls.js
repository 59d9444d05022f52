import { DOUBLE_TAP_MS, ignoreSecondTap } from '../double_tap.js';
import { element } from '../dom.js';
import { icon } from './icons.js';

/**
 * @param {Record<string, string>} attributes
 * @param {(event: MouseEvent) => unknown} onPress
 * @param {...(Node | string)} children
 */
export function button(attributes, onPress, ...children) {
  const made = element('button', { type: 'button', class: 'button', ...attributes }, ...children);
  made.addEventListener('click', onPress);
  return made;
}

/**
 * A button that asks for the opposite of what was so when the finger went down, whatever another console has done since.
 * A double tap counts once.
 * @param {Record<string, string>} attributes
 * @param {() => boolean} isOn
 * @param {(on: boolean) => unknown} onSwitch
 * @param {...(Node | string)} children
 */
export function switchButton(attributes, isOn, onSwitch, ...children) {
  let wasOn = false;
  // `detail` counts the taps, and is 0 from the keyboard.
  const made = button(attributes, ({ detail }) => detail < 2 && onSwitch(!(detail ? wasOn : isOn())), ...children);
  made.addEventListener('pointerdown', () => (wasOn = isOn()));
  return made;
}

/**
 * A switchButton() that is on while it shows as pressed. Show the server's answer with setPressed().
 * @param {Record<string, string>} attributes
 * @param {(pressed: boolean) => unknown} onToggle
 * @param {...(Node | string)} children
 * @returns {HTMLButtonElement}
 */
export function toggle(attributes, onToggle, ...children) {
  const isPressed = () => made.getAttribute('aria-pressed') === 'true';
  const made = switchButton({ 'aria-pressed': 'false', ...attributes }, isPressed, onToggle, ...children);
  return made;
}

/**
 * A button's label, which is the second text while the button is pressed or armed. It has room for both, so the button
 * neither moves nor grows.
 * @type {(first: string, second: string) => HTMLElement}
 */
export const twoLabels = (first, second) =>
  element('span', { class: 'two-labels' }, element('span', {}, first), element('span', {}, second));

/**
 * Leaves an equal value alone, as setText() does.
 * @param {Element} node
 * @param {string} name
 * @param {string | number | boolean} value
 */
export function setAttribute(node, name, value) {
  if (node.getAttribute(name) !== String(value)) node.setAttribute(name, String(value));
}

/**
 * @param {Element} node
 * @param {boolean} pressed
 */
export const setPressed = (node, pressed) => setAttribute(node, 'aria-pressed', pressed);

/**
 * A button for what cannot be undone: it acts on the second press, but not on a double tap.
 * @param {string} label
 * @param {() => unknown} onConfirm
 */
export function guardedButton(label, onConfirm) {
  let pause = 0;

  /** @param {boolean} armed */
  function arm(armed) {
    clearTimeout(pause);
    made.classList.toggle('armed', armed);
    setAttribute(made, 'aria-label', armed ? 'Press again to confirm' : label);
    setAttribute(made, 'aria-disabled', armed);
    if (armed) pause = setTimeout(() => setAttribute(made, 'aria-disabled', false), DOUBLE_TAP_MS);
  }

  function press() {
    if (made.getAttribute('aria-disabled') === 'true') return;
    const isSecond = made.classList.contains('armed');
    arm(!isSecond);
    if (isSecond) onConfirm();
    else made.focus(); // Safari does not, and then nothing would disarm it
  }

  const made = button({ class: 'button danger' }, press, twoLabels(label, 'Confirm'));
  made.addEventListener('blur', () => arm(false));
  arm(false);
  return made;
}

/**
 * A row of buttons of which one is on.
 * @param {string} label
 * @param {Record<string, string>} labels by value
 * @param {(value: string) => unknown} onChoose
 */
export function chooser(label, labels, onChoose) {
  const buttons = Object.entries(labels).map(([value, text]) => button({ value }, () => onChoose(value), text));
  return {
    node: element('div', { class: 'chooser', role: 'group', 'aria-label': label }, ...buttons),
    /** @param {string} value */
    show: (value) => buttons.forEach((each) => setPressed(each, each.value === value)),
  };
}

/**
 * Tells when a finger or the mouse goes down on an element, and when it lets go anywhere.
 * @param {HTMLElement} node
 * @param {(held: boolean) => unknown} onChange
 */
export function watchHold(node, onChange) {
  node.addEventListener('pointerdown', () => {
    const hold = new AbortController();
    const release = () => {
      hold.abort();
      onChange(false);
    };
    for (const type of ['pointerup', 'pointercancel', 'contextmenu'])
      addEventListener(type, release, { signal: hold.signal });
    onChange(true);
  });
}

/**
 * @param {string} title
 * @param {Node[]} tools beside the title
 * @param {...Node} content
 */
export function panel(title, tools, ...content) {
  const head = element('header', {}, element('h2', {}, title), ...tools);
  return element('section', { class: 'panel', 'aria-label': title }, head, ...content);
}

/**
 * Opens a dialog, which is thrown away once closed.
 * @param {string} title
 * @param {...Node} content
 */
export function openDialog(title, ...content) {
  const close = button({ class: 'button square', 'aria-label': 'Close' }, () => dialog.close(), icon('close'));
  const dialog = element('dialog', { 'aria-label': title }, panel(title, [close], ...content));
  dialog.addEventListener('pointerdown', (event) => event.target === dialog && dialog.close());
  ignoreSecondTap(dialog);
  dialog.addEventListener('close', () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * @param {string} label
 * @param {HTMLElement} input
 */
export const field = (label, input) => element('label', { class: 'field' }, label, input);

/**
 * It is not submitted again until `onSubmit` has settled.
 * @param {string} className
 * @param {() => unknown} onSubmit
 * @param {...Node} children
 */
export function form(className, onSubmit, ...children) {
  const made = element('form', { class: className }, ...children);
  let isBusy = false;
  made.addEventListener('submit', async (event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    try {
      await onSubmit();
    } finally {
      isBusy = false;
    }
  });
  return made;
}

/**
 * Keeps one child for each name, and makes them anew only when the names change.
 * @template {{node: Node}} Child
 * @param {HTMLElement} parent
 * @param {(name: string, index: number) => Child} make
 * @returns {(names: string[]) => Child[]}
 */
export function childrenByName(parent, make) {
  /** @type {Child[]} */
  let children = [];
  let madeFor = '';
  return (names) => {
    if (madeFor === JSON.stringify(names)) return children;
    madeFor = JSON.stringify(names);
    children = names.map(make);
    parent.replaceChildren(...children.map((child) => child.node));
    return children;
  };
}

/** As 12:05. @param {number} seconds */
export const clockTime = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, '0')}`;

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
