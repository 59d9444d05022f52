// The page for a gallery's staff: volume, mute and health.
/** @import { Health } from '../../common/web/control/health.js' */
import { call, explain, Refusal } from '../../common/web/control/api.js';
import { childrenByName, counted, setAttribute } from '../../common/web/control/controls.js';
import { makeFaultLog } from '../../common/web/control/faults.js';
import { makeGate } from '../../common/web/control/gate.js';
import { healthWaitMs, makeProblemList, ownSessions } from '../../common/web/control/health.js';
import { recall, remember } from '../../common/web/control/key.js';
import { notify } from '../../common/web/control/notice.js';
import { Poll } from '../../common/web/control/poll.js';
import { byId, setText } from '../../common/web/dom.js';
import { makeSession } from './session.js';

const UNREACHABLE =
  'Check that this phone is on the exhibit’s Wi-Fi and that the server has power. The speakers may still be playing. This page keeps trying.';

const gate = makeGate(byId('staff'), 'That is not this server’s staff key.', tryKey);
const poll = new Poll(look);
const [problems, faults] = [makeProblemList(), makeFaultLog()];
const sessionsFor = childrenByName(byId('sessions'), (name) => makeSession(name, (change) => send(name, change)));
/** @type {Health | undefined} */
let health;
let changes = 0;
/** The last that worked, or may have. It comes back if an old link brings a wrong one. */
let formerKey = recall('key');

/** This page keeps its key for good, so a host key is exchanged for the staff's. Any other is refused here. */
async function tryKey() {
  const given = recall('key');
  poll.now();
  const config = await call('GET', 'api/exhibit').catch(() => undefined);
  if (config && recall('key') === given) remember('key', (formerKey = config.staff_key));
}

/** @type {(state: string, headline: string, advice: string) => void} */
function showVerdict(state, headline, advice) {
  gate.pass();
  setAttribute(byId('verdict'), 'data-state', state);
  setText(byId('headline'), headline);
  setText(byId('advice'), advice);
}

function draw() {
  if (!health) return;
  const [sessions, { time }] = [ownSessions(health), health];
  const count = health.problems.length;
  const checked = time.known ? `Checked at ${time.local.slice(11, 16)}` : '';
  const isStopped = sessions.some(({ state, speakers }) => state === 'stopped' && speakers.some(({ counts }) => counts));
  if (count) showVerdict('bad', counted(count, 'problem'), checked);
  else showVerdict(isStopped ? 'wait' : 'good', isStopped ? 'Stopped' : 'All is well', checked);
  byId('live').hidden = false;
  problems.show(health);
  for (const [index, part] of sessionsFor(sessions.map(({ name }) => name)).entries())
    part.show(sessions[index], health);
}

function stop() {
  poll.stop();
  faults.poll.stop();
  [health, formerKey] = [undefined, ''];
}

async function look() {
  const [changesBefore, key] = [changes, recall('key')];
  try {
    const answer = await call('GET', 'api/health');
    if (!health) faults.poll.now();
    if (recall('key') === key) formerKey = key;
    // One that a change has overtaken would put the fader back.
    if (changes === changesBefore) health = answer;
    draw();
    return healthWaitMs(health);
  } catch (error) {
    byId('live').hidden = true;
    if (recall('key') !== key) return healthWaitMs(undefined);
    if (error instanceof Refusal && error.status === 401 && formerKey && formerKey !== key) {
      remember('key', formerKey);
      notify('That link is out of date, so this page goes on with the key that it had.');
      return 0;
    }
    if (gate.refuses(error, Boolean(health))) stop();
    else if (error instanceof Refusal) showVerdict('wait', 'The server is busy', explain(error));
    else showVerdict('wait', 'Cannot reach the server', UNREACHABLE);
    return healthWaitMs(undefined);
  }
}

/** @type {(name: string, change: object) => Promise<void>} */
async function send(name, change) {
  try {
    const answer = await call('PATCH', `api/sessions/${name}/${'group' in change ? 'groups' : 'volume'}`, change);
    changes++;
    Object.assign(health?.sessions.find((session) => session.name === name) ?? {}, answer);
    draw();
  } catch (error) {
    notify(explain(error));
    poll.now();
  }
}

byId('live').append(problems.node, faults.node);
gate.enter();
