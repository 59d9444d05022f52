// The ring of spheres. Angles are in degrees, clockwise, and sphere 0 is ahead at the start.

export const SPHERES = 8;
export const SPACING_DEG = 360 / SPHERES;

/** @param {number} degrees */
export const radians = (degrees) => (degrees * Math.PI) / 180;

/** The same angle, from -180 up to 180. @param {number} degrees */
export const signed = (degrees) => degrees - 360 * Math.floor((degrees + 180) / 360);

/** @param {number} bearingDeg */
export const nearestSphere = (bearingDeg) => ((Math.round(bearingDeg / SPACING_DEG) % SPHERES) + SPHERES) % SPHERES;

/** All the spheres, in a random order. */
export const shuffledSpheres = () =>
  Array.from({ length: SPHERES }, (_, sphere) => ({ sphere, place: Math.random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ sphere }) => sphere);
