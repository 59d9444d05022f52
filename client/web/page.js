// Runs the speaker, and chooses the screen.
import { byId } from '../../common/web/dom.js';
import { Output } from './audio/output.js';
import { prepareToStayAwake } from './awake.js';
import { FirstScreen } from './host/first_screen.js';
import { HostScreen } from './host/screen.js';
import { HostCheck } from './host_check.js';
import { Door } from './race/door.js';
import { offerCheck } from './screens/check_loader.js';
import { wireInvite } from './screens/invite.js';
import { interrupted, joining, refused, welcome } from './screens/messages.js';
import { Playing } from './screens/playing.js';
import { Settings } from './screens/settings.js';
import { Follower } from './speaker/follower.js';

const TICK_MS = 15; // often enough to give the DAC fit timestamps to choose from
const SHOW_MS = 100;
const SLEEP_MS = 1000;
const SETTLING_MS = 700; // sound that is back by itself within this needs no tap

export class Page {
  #joined = false;
  #shownAtMs = 0;
  #heardAtMs = 0;
  #hiddenSkewMs = NaN;
  #host = new HostCheck();
  #stayAwake = prepareToStayAwake();
  #gateColour = byId('theme', HTMLMetaElement).content;
  #core;
  #gate;
  #output;
  #follower;
  #playing;
  #settings;
  #door;
  #hostScreen;
  /** @type {FirstScreen | null} */
  #firstScreen = null;
  /** @type {import('./race/screen.js').RaceScreen | null} */
  #race = null;

  /**
   * @param {import('../../common/web/core.js').Core} core
   * @param {import('./audio/decoder.js').Decoder} decoder
   * @param {import('./screens/gate.js').Gate} gate
   */
  constructor(core, decoder, gate) {
    this.#core = core;
    this.#gate = gate;
    this.#output = new Output(core);
    this.#follower = new Follower(core, this.#output, decoder);
    this.#playing = new Playing(core, this.#follower);
    this.#settings = new Settings(this.#follower, this.#output);
    this.#door = new Door(core, this.#follower, this.#output);
    this.#hostScreen = new HostScreen(this.#follower);
    wireInvite();
    offerCheck(core, this.#output);
  }

  /** @param {boolean} offersRooms */
  run(offersRooms) {
    if (offersRooms) this.#firstScreen = new FirstScreen(this.#tap, this.#follower.store);
    setInterval(() => this.#tick(), TICK_MS);
    this.#show();
    this.#draw();
  }

  #tap = () => {
    this.#output.unlock();
    this.#stayAwake();
    if (this.#follower.refusal) this.#follower.join();
    this.#show();
  };

  #create = () => {
    this.#follower.mustExist = false;
    this.#tap();
  };

  #tick() {
    if (this.#hasSlept() && this.#joined && !this.#follower.refusal) this.#follower.join(false);
    this.#output.tick();
    if (this.#output.running) this.#heardAtMs = performance.now();
    // A seat is taken only by a phone that can sound, or its layer would be missing from the room.
    if (this.#firstScreen?.isDone) this.#firstScreen = null;
    if (this.#output.running && !this.#joined && !this.#firstScreen) {
      this.#joined = true;
      this.#follower.join();
      this.#stayAwake();
    }
    this.#follower.tick();
    if (!document.hidden && performance.now() - this.#shownAtMs > SHOW_MS) this.#show();
  }

  /** The page's clock stops in sleep and the wall clock does not. All that was known of server time is then wrong. */
  #hasSlept() {
    const skewMs = Date.now() - performance.now();
    const slept = skewMs - this.#hiddenSkewMs > SLEEP_MS;
    this.#hiddenSkewMs = document.hidden ? skewMs : NaN;
    return slept;
  }

  /** @param {import('../../common/web/core.js').View | null} view */
  #gateMessage(view) {
    const { needsTap } = this.#output;
    if (this.#firstScreen) return this.#firstScreen.message;
    if (!this.#joined) return welcome(needsTap ? this.#tap : undefined);
    if (this.#follower.refusal) return refused(this.#follower.refusal, this.#tap, this.#create);
    if (needsTap && performance.now() - this.#heardAtMs > SETTLING_MS) return interrupted(this.#tap, this.#follower);
    return view ? null : joining(this.#follower, this.#host);
  }

  #show() {
    this.#shownAtMs = performance.now();
    const view = this.#core.view(this.#shownAtMs);
    const message = this.#gateMessage(view);
    this.#race = message ? null : this.#door.show();
    if (message || this.#race) document.querySelectorAll('dialog').forEach((dialog) => dialog.close());
    if (message) {
      this.#gate.show(message);
    } else if (view) {
      this.#playing.show(view);
      this.#settings.show();
    }
    const hosting = this.#hostScreen.show(this.#race?.root ?? byId('now'), (this.#race && this.#door.race?.phase) ?? '');
    const screen = message ? this.#gate : (hosting ?? this.#race ?? this.#playing);
    this.#switchTo(screen.root, screen === this.#playing ? this.#playing.colour : this.#gateColour);
  }

  /** @type {(screen: HTMLElement, colour: string) => void} */
  #switchTo(screen, colour) {
    document.querySelectorAll('main').forEach((each) => each.toggleAttribute('hidden', each !== screen));
    const theme = byId('theme', HTMLMetaElement);
    if (theme.content !== colour) theme.content = colour;
  }

  #draw(frameMs = 0) {
    requestAnimationFrame((nextMs) => this.#draw(nextMs));
    this.#race?.draw(frameMs);
    if (!this.#playing.root.hidden) this.#playing.draw(performance.now());
  }
}
