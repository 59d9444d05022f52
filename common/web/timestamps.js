// When a frame is heard. The three browser engines each tell it differently.

// Every browser on iOS is WebKit, and none of them says "Chrome/" or "Firefox/".
const { userAgent } = navigator;
export const ENGINE = /Chrome\//.test(userAgent) ? 'Chromium' : /Firefox\//.test(userAgent) ? 'Firefox' : 'WebKit';

const STAMP_HAS_LATENCY = ENGINE === 'Chromium';
const FREEZES_IF_ASKED = ENGINE === 'Firefox' && /X11/.test(userAgent);
const ASSUMED_LATENCY_S = 0.04; // iOS tells it only from 18.4
const PRIVATE_LATENCY_FRAMES = 512; // what WebKit tells of any output in private browsing
const WEBKIT_UNTOLD_BUFFERS = 2; // its own, which it leaves out
// The core follows the earliest timestamps, which a timer's rounding makes early by about half its step.
const TIMER_ROUNDING_MS = ENGINE === 'Chromium' ? 0.05 : 0.5;
const MAX_STAMP_AGE_MS = 250;
const MAX_LAG_S = STAMP_HAS_LATENCY ? 1.5 : 0.25; // of a timestamp behind currentTime
const MAX_LEAD_S = 0.1;
const FIRST_STAMP_S = 1.5; // Chromium gives zeros until the first frame is heard

/**
 * The engine's own word, or 0. Read it nowhere else: Firefox on desktop Linux freezes the page for good about one time
 * in ten that it is first asked, which getOutputTimestamp() does too.
 * @param {AudioContext} context
 */
export const reportedLatencyS = (context) => (!FREEZES_IF_ASKED && context.outputLatency) || 0;

/** From rendering a frame to hearing it. @param {AudioContext} context */
export function outputLatencyS(context) {
  const reportedS = reportedLatencyS(context);
  if (!reportedS) return ASSUMED_LATENCY_S;
  if (ENGINE !== 'WebKit') return reportedS;
  const isPrivate = Math.abs(reportedS * context.sampleRate - PRIVATE_LATENCY_FRAMES) < 0.001;
  return isPrivate ? ASSUMED_LATENCY_S : reportedS + WEBKIT_UNTOLD_BUFFERS * context.baseLatency;
}

/**
 * A frame and the page's time at which it is heard, if the engine has a timestamp that is of use. Firefox makes its
 * own from currentTime. WebKit has given zeros, stale pairs, and either time in the wrong unit.
 * @param {AudioContext} context
 */
function readStamp(context) {
  if (ENGINE === 'Firefox') return null;
  const { contextTime = 0, performanceTime = 0 } = context.getOutputTimestamp?.() ?? {};
  const ageMs = performance.now() - performanceTime;
  const lagS = context.currentTime - contextTime - ageMs / 1000;
  const moves = contextTime > (STAMP_HAS_LATENCY ? 0 : context.currentTime / 2);
  if (!(moves && Math.abs(ageMs) < MAX_STAMP_AGE_MS && lagS > -MAX_LEAD_S && lagS < MAX_LAG_S)) return null;
  const latencyMs = STAMP_HAS_LATENCY ? 0 : 1000 * outputLatencyS(context);
  return { frame: contextTime * context.sampleRate, heardMs: performanceTime + latencyMs + TIMER_ROUNDING_MS };
}

/**
 * All that the engine tells: that it had rendered up to `frame` by `nowMs`, its latency, and any timestamp. Null while
 * the first timestamp is still to come.
 * @param {AudioContext} context
 */
export function readOutput(context) {
  // In this order, so that a hold-up between the two reads errs on the late side, which the core discounts.
  const frame = Math.round(context.currentTime * context.sampleRate);
  const nowMs = performance.now() + TIMER_ROUNDING_MS;
  const stamp = readStamp(context);
  if (!stamp && STAMP_HAS_LATENCY && context.currentTime < FIRST_STAMP_S) return null;
  return { frame, nowMs, latencyMs: 1000 * outputLatencyS(context), stamp };
}

/**
 * A frame and the page's time at which it is heard, by one reading, or null if that is not yet known.
 * @param {AudioContext} context
 */
export function observeOutput(context) {
  const seen = readOutput(context);
  return seen && (seen.stamp ?? { frame: seen.frame, heardMs: seen.nowMs + seen.latencyMs });
}
