// The ear test: ties the run, the sound, the view and the log to the page.
import { byId, element, setText } from '../../common/web/dom.js';
import { loadResults, saveResults, toCsv, total } from './log.js';
import { counted, showResults } from './results.js';
import { SPHERES } from './ring.js';
import { Run } from './run.js';
import { Sound } from './sound.js';
import { Turning } from './turning.js';
import { View } from './view.js';

const FANFARE_MS = 2400;
const RETRY_MS = 3000;
const LIT_AT_REST = [0, 1, 3, 6];

const canvas = byId('view', HTMLCanvasElement);
const say = (/** @type {string} */ text) => setText(byId('message'), text);

/** @type {import('./log.js').Result[]} */
let results = [];

/** Offers the other condition next. Practice helps whichever comes second, so the first is left to chance.
 * @param {import('./log.js').Result[]} latest */
function show(latest) {
  showResults((results = latest));
  const isFiltered = results.length ? !results[results.length - 1].rearFilter : Math.random() < 0.5;
  byId(isFiltered ? 'filter-on' : 'filter-off', HTMLInputElement).checked = true;
}

/** Says so if the browser will not keep them. @param {import('./log.js').Result[]} latest */
function keep(latest) {
  show(latest);
  if (!saveResults(results)) say('This browser keeps no results: export them before you leave.');
}

class Game {
  /** @type {Run | null} */
  #run = null;
  #conditions = { player: '', started: '', rearFilter: false };
  #ending = 0;
  #sound;
  #view;
  #turning;

  /** @param {Sound} sound */
  constructor(sound) {
    this.#sound = sound;
    this.#view = new View(canvas, sound.fieldOfViewDeg);
    this.#turning = new Turning(
      this.#view,
      (sphere) => this.#pick(sphere),
      () => Boolean(this.#run),
    );
    this.#tick();
  }

  start() {
    const rearFilter = byId('filter-on', HTMLInputElement).checked;
    const player = byId('player', HTMLInputElement).value.trim();
    this.#conditions = { player, started: new Date().toISOString(), rearFilter };
    this.#turning.reset();
    this.#sound.start(rearFilter, () => this.#turning.headingDeg);
    this.#run = new Run(this.#sound, performance.now());
    document.body.classList.add('running');
    say('Listen.');
    canvas.focus();
  }

  /** @param {string} [reason] shown if the run was not finished */
  stop(reason = 'Stopped. That run was not logged.') {
    if (!this.#run) return;
    if (!this.#run.finished) say(reason);
    clearTimeout(this.#ending);
    this.#run = null;
    this.#sound.stop();
    document.body.classList.remove('running');
    byId('start').focus();
  }

  /** @param {number} sphere */
  #pick(sphere) {
    const run = this.#run;
    const right = run?.pick(sphere, performance.now()) ?? null;
    if (!run || right === null) return;
    this.#view.flash(sphere, right, performance.now());
    say(right ? 'Found it.' : 'Not that one.');
    if (!run.finished) return;
    const { searches } = run;
    const misses = counted(total(searches, 'misses'), 'miss', 'misses');
    say(`All lit in ${total(searches, 'seconds').toFixed(1)} s, with ${misses}.`);
    keep([...results, { ...this.#conditions, searches }]);
    this.#ending = setTimeout(() => this.stop(), FANFARE_MS);
  }

  #tick() {
    const [run, nowMs] = [this.#run, performance.now()];
    this.#turning.tick(nowMs);
    if (run) {
      const resting = !run.search;
      run.tick(nowMs, this.#turning.headingDeg);
      if (resting && run.search) say('Where is the alarm?');
      const searches = run.search ? [...run.searches, run.search] : run.searches;
      setText(byId('lit'), `${run.searches.length} of ${SPHERES}`);
      setText(byId('time'), `${total(searches, 'seconds').toFixed(1)} s`);
      setText(byId('misses'), String(total(searches, 'misses')));
    }
    this.#view.draw(this.#turning.headingDeg, run?.lit ?? LIT_AT_REST, nowMs);
    requestAnimationFrame(() => this.#tick());
  }
}

/** @param {Sound} sound */
function offerGame(sound) {
  const game = new Game(sound);
  byId('setup').addEventListener('submit', (event) => {
    event.preventDefault();
    game.start();
  });
  byId('stop').addEventListener('click', () => game.stop());
  addEventListener('keydown', ({ key }) => key === 'Escape' && game.stop());
  document.addEventListener('visibilitychange', () => game.stop('The page was hidden, so that run was not logged.'));
  byId('start', HTMLButtonElement).disabled = false;
  say('');
}

byId('export').addEventListener('click', () => {
  const href = URL.createObjectURL(new Blob([toCsv(results)], { type: 'text/csv' }));
  element('a', { href, download: 'ear-test.csv' }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
});
byId('clear').addEventListener('click', () => confirm('Delete every logged run?') && keep([]));
addEventListener('storage', () => show(loadResults()));

function load() {
  Sound.load().then(offerGame, () => {
    say('The sound did not load. Trying again…');
    setTimeout(load, RETRY_MS);
  });
}

show(loadResults());
load();
