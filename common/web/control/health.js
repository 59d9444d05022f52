// The answer of GET /api/health, and its list of problems.
import { element } from '../dom.js';
import { childrenByName } from './controls.js';

/**
 * @typedef {{known: boolean, source: string, unix_s: number, local: string, zone: string, utc_offset_s: number}} Time
 * @typedef {{session: string | null, speaker: string | null, code: string, text: string}} Problem
 * @typedef {{name: string, healthy: boolean, problem: string | null}} SpeakerHealth
 * @typedef {'playing' | 'pause' | 'closed' | 'stopped' | 'waiting'} SessionState
 * @typedef {{name: string, volume: number, muted: boolean, state: SessionState, speakers: SpeakerHealth[]}} SessionHealth
 * @typedef {{ok: boolean, problems: Problem[], time: Time, volume_ceiling: number, sessions: SessionHealth[]}} Health
 */

const MOST_PROBLEMS_LISTED = 50;
const HEALTH_MS = 2000;
const HEALTH_MS_PER_SPEAKER = 10; // the answer lists them all

/** How long to leave the server in peace after this answer. @param {Health | undefined} health */
export function healthWaitMs(health) {
  const speakers = health?.sessions.reduce((sum, session) => sum + session.speakers.length, 0) ?? 0;
  return Math.max(HEALTH_MS, speakers * HEALTH_MS_PER_SPEAKER);
}

export function makeProblemList() {
  const node = element('ul', { class: 'problems', 'aria-label': 'Problems' });
  const linesFor = childrenByName(node, (line) => ({ node: element('li', {}, line) }));
  return {
    node,
    /** @param {Health} health */
    show({ problems, sessions }) {
      const lines = problems
        .slice(0, MOST_PROBLEMS_LISTED)
        .map(({ session, text }) => (session && sessions.length > 1 ? `${session}: ${text}` : text));
      if (problems.length > lines.length)
        lines.push(`And ${(problems.length - lines.length).toLocaleString('en')} more`);
      node.hidden = !linesFor(lines).length;
    },
  };
}
