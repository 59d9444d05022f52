// The frame round the console's parts on a host's phone. The phone's own page shows it, and gives it the key.
import { Refusal } from '../../../common/web/control/api.js';
import { setAttribute } from '../../../common/web/control/controls.js';
import { icon } from '../../../common/web/control/icons.js';
import { takeKeyFromAddress } from '../../../common/web/control/key.js';
import { byId, element, setText } from '../../../common/web/dom.js';
import { Room } from '../room.js';
import { makeListeningBanner } from '../tuning/banner.js';
import { tuningView } from '../tuning/view.js';
import { makeGuestsView } from './guests.js';
import { inviteView } from './invite.js';
import { musicView } from './music.js';
import { raceView } from './race.js';

const TICK_MS = 50;
// Thousands of rooms may have a host each, so clock reports are fetched often only while somebody looks at them.
const UNWATCHED_LIST_MS = 60000;

const given = new URLSearchParams(location.search);
const guestsView = makeGuestsView(given.get('speaker') ?? '');
const room = new Room(drawSoon, isRefused, { hasExhibit: false });
const listeningBanner = makeListeningBanner(room);
const pages = [inviteView, musicView, guestsView, { ...tuningView, label: 'Tune' }, raceView].map((view) => {
  const badge = element('span', { class: 'badge' });
  const tab = element('a', { href: `#${view.id}` }, icon(view.icon), view.label, badge);
  return { view, tab, badge, part: view.make(room) };
});
let [shown] = pages;
let frame = 0;

/** The role has passed on, or the session has ended. @param {unknown} error */
function isRefused(error) {
  const isOver = error instanceof Refusal && [401, 403, 404].includes(error.status);
  if (isOver) window.frameElement?.dispatchEvent(new Event('refused'));
  return isOver;
}

const isInSight = () => !document.hidden && Boolean(window.frameElement?.clientWidth);

function draw() {
  const { status, outage } = room;
  frame = 0;
  setText(byId('outage'), outage && 'The server is not answering. The music plays on, and this will reconnect.');
  listeningBanner.update();
  for (const page of pages) {
    setAttribute(page.tab, 'aria-current', page === shown && 'page');
    setText(page.badge, page.view.badge?.(room) ?? '');
    page.part.node.hidden = !status || page !== shown;
    page.part.node.inert = Boolean(outage);
  }
  if (status && isInSight()) shown.part.update(status);
}

function drawSoon() {
  frame ||= requestAnimationFrame(draw);
}

let wasInSight = false;

function tick() {
  const inSight = isInSight();
  if (inSight && !wasInSight) draw();
  if (!inSight && wasInSight) shown.part.leave?.();
  wasInSight = inSight;
  room.listAtMostEvery(inSight && shown.view === guestsView ? 0 : UNWATCHED_LIST_MS);
  if (inSight && room.status && !room.outage) shown.part.tick?.(room.status);
}

// A link would add to the history of the phone's page.
addEventListener('click', (event) => {
  const link = event.target instanceof Element && event.target.closest('a')?.getAttribute('href');
  const chosen = pages.find(({ view }) => link === `#${view.id}`);
  if (!chosen) return;
  event.preventDefault();
  shown.part.leave?.();
  shown = chosen;
  draw();
  scrollTo(0, 0);
});
byId('tabs').append(...pages.map(({ tab }) => tab));
byId('views').append(listeningBanner.node, ...pages.map(({ part }) => part.node));
setInterval(tick, TICK_MS);
takeKeyFromAddress();
draw();
room.open(given.get('session') ?? undefined);
