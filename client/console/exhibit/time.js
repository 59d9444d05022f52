// The server's time of day, which opening hours follow, beside this device's.
/** @import { Time } from '../../../common/web/control/health.js' */
/** @import { Exhibit } from './state.js' */
import { call, explain } from '../../../common/web/control/api.js';
import { button, panel } from '../../../common/web/control/controls.js';
import { roughly } from '../../../common/web/control/faults.js';
import { notify } from '../../../common/web/control/notice.js';
import { element, setText } from '../../../common/web/dom.js';

const TOLERANCE_S = 120;

/** @type {Record<string, string>} */
const SOURCES = {
  network: 'From the network',
  hardware: 'From its hardware clock',
  system: 'From its system clock',
  console: 'Set from a console',
  none: 'Not known',
};

/** @param {number} offsetS */
function utcOffset(offsetS) {
  const hoursAndMinutes = new Date(Math.abs(offsetS) * 1000).toISOString().slice(11, 16);
  return `UTC${offsetS < 0 ? '−' : '+'}${hoursAndMinutes}`;
}

/** Empty if it is right. @type {(time: Time, aheadS: number) => string} */
function describeError({ known }, aheadS) {
  if (!known) return 'The server does not know the time, so it ignores opening hours and plays while it has power.';
  if (Math.abs(aheadS) < TOLERANCE_S) return '';
  return `The server’s clock is ${roughly(Math.abs(aheadS))} ${aheadS > 0 ? 'ahead of' : 'behind'} this device’s.`;
}

/** Empty if both are alike. Compared at the server's date, for daylight saving. @param {Time} time */
function describeZone({ utc_offset_s: serverS, unix_s: unixS }) {
  const ownS = -60 * new Date(unixS * 1000).getTimezoneOffset();
  if (serverS === ownS) return '';
  return `Opening hours are in ${utcOffset(serverS)}, but this device is in ${utcOffset(ownS)}.`;
}

/** @type {(exhibit: Exhibit, className: string) => HTMLElement} */
function setTimeButton(exhibit, className) {
  const set = () =>
    call('POST', 'api/time', { unix_s: Date.now() / 1000 }).then(
      (time) => {
        notify(`The server’s time is now ${time.local} ${time.zone}.`);
        exhibit.poll.now();
      },
      (error) => notify(explain(error)),
    );
  return button({ class: className }, set, 'Set the time from this device');
}

/** Above every view while the time is wrong. @param {Exhibit} exhibit */
export function makeTimeBanner(exhibit) {
  const text = element('p', { role: 'status' });
  const node = element('div', { class: 'banner offer', hidden: '' }, text, setTimeButton(exhibit, 'button primary'));
  return {
    node,
    /** @param {boolean} isOffline */
    update(isOffline) {
      const { config, health, aheadS } = exhibit;
      // The server counts not knowing as a problem only where there are opening hours.
      const matters = config?.time.known || health?.problems.some(({ code }) => code === 'time_unknown');
      const error = config && matters ? describeError(config.time, aheadS) : '';
      node.hidden = !error || isOffline;
      if (config) setText(text, error && `${error} ${describeZone(config.time)}`);
    },
  };
}

/** @param {Exhibit} exhibit */
export function makeTimePanel(exhibit) {
  const [clock, source] = [element('b', { class: 'big-figure' }), element('small')];
  const zone = element('p', { class: 'caution' });
  const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const useZone = button({}, setZone, `Use the time zone ${ownZone}`);
  const content = [element('div', {}, clock, source), zone, setTimeButton(exhibit, 'button'), useZone];

  async function setZone() {
    const { edits, poll } = exhibit;
    const change = async () => edits.note('the time zone', await call('PATCH', 'api/exhibit', { time_zone: ownZone }));
    await edits.inTurn(change).catch((error) => notify(explain(error)));
    poll.now();
  }

  return {
    node: panel('Server’s time', [], element('div', { class: 'stack' }, ...content)),
    /** @param {import('./state.js').Config} config */
    show({ time, time_zone: named }) {
      useZone.hidden = named !== null && !describeZone(time);
      const [date, timeOfDay] = time.local.split(' ');
      setText(clock, time.known ? `${timeOfDay.slice(0, 5)} ${time.zone}` : '–:–');
      setText(source, `${time.known ? `${date} · ` : ''}${SOURCES[time.source] ?? time.source}${named ? ` · ${named}` : ''}`);
      setText(zone, describeZone(time));
    },
  };
}
