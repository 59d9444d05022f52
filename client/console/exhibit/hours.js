// Opening hours: the rules as they are typed, and the week that comes of them.
/** @import { Day, Schedule, ScheduleAnswer } from './schedule.js' */
import { button, childrenByName, form, panel, setAttribute } from '../../../common/web/control/controls.js';
import { dayName } from '../../../common/web/control/health.js';
import { icon } from '../../../common/web/control/icons.js';
import { dropDoubleTaps } from '../../../common/web/double_tap.js';
import { element, setText } from '../../../common/web/dom.js';

const DAY_MINUTES = 24 * 60;
const WHAT = 'the change to the hours';
const ADVICE =
  'Days may be “every day”, “Tue–Sun”, “12-25” or “2027-08-01 to 2027-08-14”. If several rows name a day, the most specific one applies. A day that no row names is closed.';

/** @type {(label: string, placeholder: string) => HTMLInputElement} */
const textInput = (label, placeholder) =>
  element('input', { 'aria-label': label, placeholder, required: '', autocomplete: 'off', autocapitalize: 'none' });

/** @param {number} minutes */
const timeOfDay = (minutes) =>
  [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0')).join(':');

/** @param {Day} day */
function dayRow({ date, periods, rule }) {
  const bar = element('span', { class: 'day-bar', 'aria-hidden': 'true' });
  for (const [from, to] of periods) {
    const part = bar.appendChild(element('i'));
    Object.assign(part.style, { left: `${(100 * from) / DAY_MINUTES}%`, width: `${(100 * (to - from)) / DAY_MINUTES}%` });
  }
  const times = periods.map((period) => period.map(timeOfDay).join('–')).join(', ');
  const text = element('span', { class: periods.length ? '' : 'quiet' }, times || 'Silent');
  return element('li', { title: rule ? `By the row for ${rule}` : '' }, element('b', {}, dayName(date)), bar, text);
}

/** Why the week is not what the rules alone would give. @type {(room: import('../room.js').Room, hasHours: boolean) => string} */
function caveat({ status, exhibit }, hasHours) {
  if (hasHours && !exhibit.config?.time.known) return 'The server does not know the time, so it ignores these hours.';
  if (status?.muted || status?.volume === 0) return 'Everything is muted or at volume 0, so nothing will be heard in these hours.';
  if (status?.state === 'stopped')
    return hasHours ? 'It has been stopped, until it next opens.' : 'It has been stopped, until somebody presses Play.';
  const isOutOfHours = status?.hours_change?.to === 'open' && status.state !== 'closed';
  if (isOutOfHours) return 'It is playing out of hours, and goes on until they next change.';
  return hasHours ? '' : 'With no hours, it plays whenever it has power.';
}

/**
 * @param {import('../room.js').Room} room
 * @param {Schedule} schedule
 */
export function makeHours(room, schedule) {
  const [rules, week] = [element('div', { class: 'stack rules' }), element('ul', { class: 'week' })];
  const [problem, caution] = [element('p', { class: 'problem', role: 'alert' }), element('p', { class: 'caution' })];
  week.setAttribute('aria-label', 'The coming week');

  /** Resolves to whether it was saved. @type {(days: string, times: string, formerDays?: string) => Promise<boolean>} */
  async function save(days, times, formerDays = undefined) {
    const isTaken = days !== formerDays && schedule.latest?.hours.some((rule) => rule.days === days);
    const hours = { ...(formerDays && { [formerDays]: null }), [days]: times };
    const error = isTaken ? `Not saved. There is a row for ${days} already.` : await schedule.change(WHAT, { hours });
    setText(problem, error);
    return !error;
  }

  /** What was refused stays to be mended, and is marked until it is, or until Escape. @param {string} days */
  function makeRule(days) {
    const inputs = [textInput('Days', ''), textInput(`Times for ${days}`, '')];
    const remove = async () => setText(problem, await schedule.change(WHAT, { hours: { [days]: null } }));
    const node = element(
      'div',
      { class: 'rule' },
      ...inputs,
      button({ class: 'button square', 'aria-label': `Remove ${days}` }, remove, icon('close')),
    );
    let [times, isTyped] = ['', false];

    function show(latest = times) {
      times = latest;
      if (isTyped) return;
      inputs.forEach((input, index) => {
        if (input.value !== [days, times][index]) input.value = [days, times][index];
        setAttribute(input, 'aria-invalid', false);
      });
    }

    node.addEventListener('input', () => (isTyped = true));
    node.addEventListener('change', async ({ target }) => {
      const typed = inputs.map(({ value }) => value.trim());
      if (await save(typed[0], typed[1], days)) isTyped = inputs.some(({ value }, i) => value.trim() !== typed[i]);
      else setAttribute(/** @type {Element} */ (target), 'aria-invalid', true);
      show();
    });
    node.addEventListener('keydown', ({ key }) => {
      if (key !== 'Escape') return;
      isTyped = false;
      setText(problem, '');
      show();
    });
    return { node, show };
  }

  const rulesFor = childrenByName(rules, makeRule);
  const weekFor = childrenByName(week, (day) => ({ node: dayRow(JSON.parse(day)) }));
  const [newDays, newTimes] = [textInput('New days', 'Every day'), textInput('New times', '10am–6pm, or closed')];
  const adding = form(
    'rule',
    async () => (await save(newDays.value.trim(), newTimes.value.trim())) && adding.reset(),
    newDays,
    newTimes,
    element('button', { class: 'button square', 'aria-label': 'Add these hours' }, icon('plus')),
  );
  dropDoubleTaps('.rules');
  const content = [rules, adding, problem, element('small', {}, ADVICE), week, caution];
  return {
    node: panel('Opening hours', [], element('div', { class: 'stack' }, ...content)),
    /** @param {ScheduleAnswer} answer */
    show({ hours, week: days }) {
      rulesFor(hours.map((rule) => rule.days)).forEach((row, index) => row.show(hours[index].times));
      rules.hidden = !hours.length;
      weekFor(days.map((day) => JSON.stringify(day)));
      setText(caution, caveat(room, hours.length > 0));
    },
  };
}
