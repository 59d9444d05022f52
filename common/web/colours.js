// Neighbours are far apart in hue, and all are light enough to carry dark text.
const LAYER_COLOURS = ['#ff7a59', '#ffc53d', '#46dd9b', '#55c2ff', '#b79bff', '#ff8ac6', '#c6e548', '#3fd8d4'];

/** @param {number} layer its index in the song, from 0 */
export const layerColour = (layer) => LAYER_COLOURS[layer % LAYER_COLOURS.length];
