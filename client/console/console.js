// The frame round the views: the key, the tabs, the deck and the keyboard.
import { setAttribute } from '../../common/web/control/controls.js';
import { makeGate } from '../../common/web/control/gate.js';
import { icon } from '../../common/web/control/icons.js';
import { byId, element, setText } from '../../common/web/dom.js';
import { makeDeck } from './deck.js';
import { makeTimeBanner } from './exhibit/time.js';
import { makeAddressBanner } from './invite/address.js';
import { Room } from './room.js';
import { openSessions } from './sessions.js';
import { listenForShortcuts } from './shortcuts.js';
import { makeListeningBanner } from './tuning/banner.js';
import { VIEWS } from './views.js';

const TICK_MS = 50;

const gate = makeGate(byId('console'), 'That is not this server’s host key.', () => room.open());
const room = new Room(drawSoon, gate.refuses);
const timeBanner = makeTimeBanner(room.exhibit);
const listeningBanner = makeListeningBanner(room);
const addressBanner = makeAddressBanner();
const deck = makeDeck(room);
const sessionName = element('b');
const pages = VIEWS.map((view) => {
  const badge = element('span', { class: 'badge' });
  const tab = element('a', { href: `#${view.id}` }, icon(view.icon), view.label, badge);
  return { view, tab, badge, part: view.make(room) };
});
let frame = 0;
/** @type {{part: import('./types.js').Part, session: string} | undefined} */
let onShow;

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
  const isInside = Boolean(status || outage) && gate.pass();
  if (!isInside || onShow?.part !== shown.part || onShow.session !== room.name) onShow?.part.leave?.();
  onShow = isInside ? { part: shown.part, session: room.name } : undefined;
  if (!isInside) return;
  listeningBanner.update();
  timeBanner.update(Boolean(outage));
  addressBanner.update(!outage);
  setText(byId('outage'), outage);
  setText(byId('link'), outage ? 'Offline' : 'Live');
  setAttribute(byId('link'), 'data-state', outage ? 'bad' : 'good');
  setText(sessionName, room.name);
  deck.node.hidden = !status || Boolean(shown.view.standsAlone);
  deck.node.inert = Boolean(outage);
  for (const { view, tab, badge, part } of pages) {
    setAttribute(tab, 'aria-current', view === shown.view && 'page');
    setText(badge, view.badge?.(room) ?? '');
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

byId('tabs').append(...pages.map(({ tab }) => tab));
byId('views').append(addressBanner.node, timeBanner.node, deck.node);
byId('views').append(...pages.map(({ part }) => part.node), listeningBanner.node);
byId('session').append(element('span', { class: 'quiet' }, 'Session '), sessionName, icon('down'));
byId('session').addEventListener('click', () => openSessions(room));
addEventListener('hashchange', () => room.status && draw());
listenForShortcuts(() => (room.status ? activeParts() : []));
setInterval(tick, TICK_MS);
gate.enter();
