// The answer of GET /api/health, and its list of problems.
import { element } from '../dom.js';
import { childrenByName } from './controls.js';

/**
 * @typedef {{known: boolean, source: string, unix_s: number, local: string, zone: string, utc_offset_s: number}} Time
 * @typedef {{session: string | null, speaker: string | null, code: string, text: string}} Problem
 * @typedef {{name: string, counts: boolean, connected: boolean, healthy: boolean}} SpeakerHealth
 * @typedef {{to: 'open' | 'closed', local: string, in_seconds: number}} HoursChange
 * @typedef {{group: string, volume: number, muted: boolean}} Group
 * @typedef {'playing' | 'pause' | 'closed' | 'stopped' | 'waiting'} SessionState
 * @typedef {{name: string, permanent: boolean, volume: number, muted: boolean, state: SessionState,
 *            hours_change: HoursChange | null, groups: Group[], speakers: SpeakerHealth[]}} SessionHealth
 * @typedef {{ok: boolean, problems: Problem[], time: Time, volume_ceiling: number, sessions: SessionHealth[]}} Health
 */

const MOST_PROBLEMS_LISTED = 50;
const PLAIN_DAY_S = 12 * 3600;
const HEALTH_MS = 2000;
const HEALTH_MS_PER_SPEAKER = 10; // the answer lists them all

/** How long to leave the server in peace after this answer. @param {Health | undefined} health */
export function healthWaitMs(health) {
  const speakers = health?.sessions.reduce((sum, session) => sum + session.speakers.length, 0) ?? 0;
  return Math.max(HEALTH_MS, speakers * HEALTH_MS_PER_SPEAKER);
}

/** As "Tue 5 Jan". @param {string} local the server's date, with or without a time */
export const dayName = (local) =>
  new Date(`${local.slice(0, 10)}T12:00`).toLocaleDateString('en-GB', { weekday: 'short', day: 'numeric', month: 'short' });

/** As "Opens Tue 5 Jan at 10:00", without the day if that is plain. @param {HoursChange} change */
export const describeHoursChange = ({ to, local, in_seconds: inS }) =>
  `${to === 'open' ? 'Opens' : 'Closes'} ${inS < PLAIN_DAY_S ? '' : `${dayName(local)} `}at ${local.slice(11)}`;

/** Without those that guests have made for their phones. @param {Health} health */
export const ownSessions = ({ sessions }) =>
  sessions.filter(({ permanent, speakers }) => permanent || speakers.some(({ counts }) => counts));

export function makeProblemList() {
  const node = element('ul', { class: 'problems', 'aria-label': 'Problems' });
  const linesFor = childrenByName(node, (line) => ({ node: element('li', {}, line) }));
  return {
    node,
    /** @param {Health} health */
    show(health) {
      const [{ problems }, sessions] = [health, ownSessions(health)];
      const lines = problems
        .slice(0, MOST_PROBLEMS_LISTED)
        .map(({ session, text }) => (session && sessions.length > 1 ? `${session}: ${text}` : text));
      if (problems.length > lines.length)
        lines.push(`And ${(problems.length - lines.length).toLocaleString('en')} more`);
      node.hidden = !linesFor(lines).length;
    },
  };
}
