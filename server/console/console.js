// The frame round the views: the key, the tabs, the deck and the keyboard.
import { byId, element, setText } from '../../common/web/dom.js';
import { setAttribute } from '../../common/web/control/controls.js';
import { makeDeck } from './deck.js';
import { icon } from '../../common/web/control/icons.js';
import { isKeyShaped, recall, remember, takeKeyFromAddress } from '../../common/web/control/key.js';
import { Room } from './room.js';
import { openSessions } from './sessions.js';
import { listenForShortcuts } from './shortcuts.js';
import { VIEWS } from './views.js';

const TICK_MS = 50;
const WRONG_KEY = 'That is not this server’s host key.';

takeKeyFromAddress();

const keyInput = byId('key', HTMLInputElement);
const room = new Room(drawSoon, () => askForKey(WRONG_KEY));
const deck = makeDeck(room);
const sessionName = element('b');
const pages = VIEWS.map((view) => {
  const badge = element('span', { class: 'badge' });
  const tab = element('a', { href: `#${view.id}` }, icon(view.icon), view.label, badge);
  return { view, tab, badge, part: view.make(room) };
});
let frame = 0;

const shownPage = () => pages.find(({ view }) => location.hash === `#${view.id}`) ?? pages[0];

/** The parts that are on show and in touch with the server, or need not be. */
function activeParts() {
  const { view, part } = shownPage();
  if (byId('console').hidden) return [];
  if (view.standsAlone) return [part];
  return room.outage ? [] : [part, deck];
}

function draw() {
  const { status, outage } = room;
  const shown = shownPage();
  frame = 0;
  if (!recall('key')) return;
  byId('gate').hidden = true;
  byId('console').hidden = false;
  setText(byId('outage'), outage);
  setText(byId('link'), outage ? 'Offline' : 'Live');
  setAttribute(byId('link'), 'data-state', outage ? 'bad' : 'good');
  setText(sessionName, room.name);
  deck.node.hidden = !status || Boolean(shown.view.standsAlone);
  deck.node.inert = Boolean(outage);
  for (const { view, tab, badge, part } of pages) {
    setAttribute(tab, 'aria-current', view === shown.view && 'page');
    setText(badge, (status && view.badge?.(status)) ?? '');
    part.node.hidden = !status || view !== shown.view;
    part.node.inert = Boolean(outage) && !view.standsAlone;
  }
  if (!status) return;
  deck.update(status);
  shown.part.update(status);
  tick();
}

function drawSoon() {
  frame ||= requestAnimationFrame(draw);
}

function tick() {
  if (room.status && !document.hidden) for (const part of activeParts()) part.tick?.(room.status);
}

/** @param {string} problem */
function askForKey(problem) {
  remember('key', '');
  document.querySelector('dialog')?.close();
  byId('console').hidden = true;
  byId('gate').hidden = false;
  setText(byId('key-problem'), problem);
  keyInput.focus();
}

function enter() {
  const key = recall('key');
  if (isKeyShaped(key)) room.open();
  else askForKey(key && WRONG_KEY);
}

byId('tabs').append(...pages.map(({ tab }) => tab));
byId('views').append(deck.node, ...pages.map(({ part }) => part.node));
byId('session').append(element('span', { class: 'quiet' }, 'Session '), sessionName, icon('down'));
byId('session').addEventListener('click', () => openSessions(room));
byId('gate').addEventListener('submit', (event) => {
  event.preventDefault();
  remember('key', keyInput.value.trim());
  keyInput.value = '';
  enter();
});
addEventListener('hashchange', () => (takeKeyFromAddress() ? enter() : room.status && draw()));
listenForShortcuts(() => (room.status ? activeParts() : []));
setInterval(tick, TICK_MS);
enter();
