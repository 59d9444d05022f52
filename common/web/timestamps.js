// When a frame is heard. The three browser engines each tell it differently.

// Only Chromium's getOutputTimestamp() includes the output's latency. Every browser on iOS is WebKit, and none
// of them says "Chrome/".
export const IS_CHROMIUM = /Chrome\//.test(navigator.userAgent);
const STAMP_HAS_LATENCY = IS_CHROMIUM;
const ASSUMED_LATENCY_S = 0.04; // iOS tells it only from 18.4
// The core follows the earliest timestamps, which a timer's rounding makes early by about half its step.
const TIMER_ROUNDING_MS = STAMP_HAS_LATENCY ? 0.05 : 0.5;
const MAX_STAMP_AGE_MS = 250;
const MAX_LAG_S = STAMP_HAS_LATENCY ? 1.5 : 0.25; // of a timestamp behind currentTime
const MAX_LEAD_S = 0.1;
const FIRST_STAMP_S = 1.5; // Chromium gives zeros until the first frame is heard

/** @param {AudioContext} context */
export const outputLatencyS = (context) => context.outputLatency || ASSUMED_LATENCY_S;

/**
 * Safari has given zeros, stale pairs, and a contextTime in the wrong unit, which hardly moves.
 * @param {AudioContext} context
 */
function plausibleStamp(context) {
  const { contextTime = 0, performanceTime = 0 } = context.getOutputTimestamp?.() ?? {};
  const ageMs = performance.now() - performanceTime;
  const lagS = context.currentTime - contextTime - ageMs / 1000;
  const moves = contextTime > (STAMP_HAS_LATENCY ? 0 : context.currentTime / 2);
  const plausible = moves && Math.abs(ageMs) < MAX_STAMP_AGE_MS && lagS > -MAX_LEAD_S && lagS < MAX_LAG_S;
  return plausible ? { contextTime, performanceTime } : null;
}

/**
 * A moment of the context's time and the page's time at which it is heard, or null if that is not yet known.
 * @param {AudioContext} context
 */
export function observeOutput(context) {
  const stamp = plausibleStamp(context);
  if (!stamp && STAMP_HAS_LATENCY && context.currentTime < FIRST_STAMP_S) return null;
  // In this order, so that a hold-up between the two reads errs on the late side, which the core discounts.
  const { contextTime, performanceTime } = stamp ?? {
    contextTime: context.currentTime,
    performanceTime: performance.now(),
  };
  const latencyS = stamp && STAMP_HAS_LATENCY ? 0 : outputLatencyS(context);
  return { frame: contextTime * context.sampleRate, heardMs: performanceTime + 1000 * latencyS + TIMER_ROUNDING_MS };
}
