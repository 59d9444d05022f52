import { layerColour } from '../colours.js';

/** From lane 0. */
export const laneColour = layerColour;

/** @param {number} position from 1 to 8 */
export const ordinal = (position) => position + (['st', 'nd', 'rd'][position - 1] ?? 'th');

/** @param {number | null} seconds */
export const lapTime = (seconds) => (seconds ? seconds.toFixed(2) : '–');

/** @type {(node: HTMLElement, lane: number) => HTMLElement} */
export function inLaneColour(node, lane) {
  node.style.setProperty('--lane', laneColour(lane));
  return node;
}
