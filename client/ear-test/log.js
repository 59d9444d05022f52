// The finished runs, kept in this browser, and their CSV.
import { signed } from './ring.js';

const VERSION = 1;
const KEY = `tutti-ear-test-${VERSION}`;
const COLUMNS = ['version', 'run', 'player', 'started', 'rear_filter', 'search', 'azimuth_deg', 'seconds', 'misses'];

/** @typedef {{azimuthDeg: number, seconds: number, misses: number}} Search azimuth as the alarm began; 90 is right */
/** @typedef {{player: string, started: string, rearFilter: boolean, searches: Search[]}} Result */

/** @param {any} search */
const isSearch = (search) => [search?.azimuthDeg, search?.seconds, search?.misses].every(Number.isFinite);

/** @param {any} result */
const isResult = (result) =>
  typeof result?.player === 'string' && typeof result.started === 'string' && result.searches?.every?.(isSearch);

/** @returns {Result[]} */
export function loadResults() {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? '[]').filter(isResult);
  } catch {
    return [];
  }
}

/** False if the browser keeps nothing. @param {Result[]} results */
export function saveResults(results) {
  try {
    localStorage.setItem(KEY, JSON.stringify(results));
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {Search[]} searches
 * @param {'seconds' | 'misses'} measure
 */
export const total = (searches, measure) => searches.reduce((sum, search) => sum + search[measure], 0);

/** Quoted, and led by an apostrophe where a spreadsheet would see a formula. @param {string} text */
const cell = (text) => `"${text.replace(/^(?=\s*[=+\-@]|[\t\r\n])/, "'").replaceAll('"', '""')}"`;

/** One row for each search. The byte order mark tells spreadsheets that it is UTF-8. @param {Result[]} results */
export function toCsv(results) {
  const rows = results.flatMap(({ player, started, rearFilter, searches }, run) => {
    const shared = [VERSION, run + 1, cell(player), cell(started), rearFilter ? 'on' : 'off'];
    return searches.map(({ azimuthDeg, seconds, misses }, i) => [
      ...shared,
      i + 1,
      signed(azimuthDeg), // a stored angle may have been rounded up to 180
      seconds.toFixed(2),
      misses,
    ]);
  });
  return `\uFEFF${[COLUMNS, ...rows].map((row) => `${row.join(',')}\r\n`).join('')}`;
}
