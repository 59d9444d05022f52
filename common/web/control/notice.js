import { byId } from '../dom.js';

const SHOWN_MS = 6000;
const notice = byId('notice');
let timer = 0;

/** Shows a line for a few seconds. An open dialog covers the page, so there it goes inside. @param {string} text */
export function notify(text) {
  const parent = document.querySelector('dialog[open]') ?? document.body;
  if (notice.parentNode !== parent) parent.append(notice);
  notice.textContent = text;
  clearTimeout(timer);
  timer = setTimeout(() => notice.replaceChildren(), SHOWN_MS);
}
