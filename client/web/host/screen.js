// The host's controls. They are the console's parts, in a page of their own that only a host's phone loads.
import { element, setText } from '../../../common/web/dom.js';
import { ignoreSecondTap } from '../../../common/web/double_tap.js';
import { describeSession, pathToRoot, sessionName } from '../session_name.js';
import { forgetKey, hostKey, keepRoomKey, news } from './key.js';

export class HostScreen {
  #title = element('h1');
  #done = element('button', {}, 'Done');
  root = element('main', { id: 'host', class: 'host', hidden: '' }, element('header', {}, this.#title, this.#done));
  #button = element('button', { id: 'open-host', class: 'open-host' }, 'Host controls');
  /** @type {HTMLIFrameElement | undefined} */
  #frame;
  #key = '';
  #isOpen = false;
  #phase = '';
  #follower;

  /** @param {import('../speaker/follower.js').Follower} follower */
  constructor(follower) {
    this.#follower = follower;
    follower.handlers.host = ({ key }) => keepRoomKey(follower.store, key);
    this.#button.onclick = () => this.#open();
    this.#done.onclick = () => (this.#isOpen = false);
    document.body.append(this.root);
  }

  /**
   * Puts its button on the screen below, and returns itself if it is the one to show.
   * @param {HTMLElement} below
   * @param {string} phase of the race that the phone shows, or empty
   */
  show(below, phase) {
    const { store, state, refusal } = this.#follower;
    if (refusal?.code === 'unknown') forgetKey(store);
    const key = hostKey(store);
    if (key !== this.#key && (state || !key)) this.#load(key);
    if (news.hasNewKey && this.#frame) this.#open();
    const isDriving = !['', 'lobby', 'podium'].includes(phase);
    if (isDriving || !key || (phase === 'lobby' && this.#phase !== phase)) this.#isOpen = false;
    this.#phase = phase;
    if (!key || isDriving) this.#button.remove();
    else if (this.#button.parentNode !== below) below.append(this.#button);
    return this.#isOpen ? this : null;
  }

  #open() {
    // A page that did not load is tried again.
    const page = this.#frame?.contentDocument;
    if (!page || (page.readyState === 'complete' && page.URL !== 'about:blank' && !page.getElementById('tabs')?.firstChild))
      this.#load(this.#key);
    news.hasNewKey = false;
    this.#isOpen = true;
    setText(this.#title, describeSession());
    ignoreSecondTap(this.root);
  }

  /** @param {string} key */
  #load(key) {
    const { store, state } = this.#follower;
    this.#frame?.remove();
    this.#frame = undefined;
    this.#key = key;
    if (!key) return;
    const src = `${pathToRoot()}host-controls/?session=${sessionName()}&speaker=${state?.speaker.id}#key=${key}`;
    this.#frame = this.root.appendChild(element('iframe', { title: 'Host controls', src }));
    this.#frame.addEventListener('refused', () => hostKey(store) === key && forgetKey(store));
  }
}
