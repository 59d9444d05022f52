const OUTLINES = {
  play: 'M8 5v14l11-7z',
  stop: 'M7 7h10v10H7z',
  pause: 'M8 6v12M16 6v12',
  skip: 'M6 6v12l9-6zM18 6v12',
  grip: 'M6 9h12M6 15h12',
  stage: 'M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z',
  speakers: 'M8 3h8a2 2 0 0 1 2 2v14a2 2 0 0 1-2 2H8a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2zM11 17h2',
  plan: 'M3 5h18v14H3zM8 10h.01M16 10h.01M12 15h.01',
  exhibit: 'M3 9l9-5 9 5zM6 12v5M12 12v5M18 12v5M3 20h18',
  race: 'M5 21V4h14v10H5M12 4v10M5 9h14',
  invite: 'M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h2v2h-2zM20 14v1M14 20h1M19 19h1v1h-1z',
  songs: 'M4 10v4M8 6v12M12 9v6M16 4v16M20 10v4',
  mute: 'M4 9v6h3l5 4V5L7 9zM16 9.5l5 5M21 9.5l-5 5',
  identify: 'M13 3 5 14h6l-1 7 8-11h-6z',
  adjust: 'M4 7h9M17 7h3M4 17h3M11 17h9M13 4v6M11 14v6',
  microphone: 'M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5 11a7 7 0 0 0 14 0M12 18v3',
  lock: 'M6 11h12v9H6zM8 11V8a4 4 0 0 1 8 0v3',
  expand: 'M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5',
  close: 'M6 6l12 12M18 6 6 18',
  previous: 'M14 7l-5 5 5 5',
  next: 'M10 7l5 5-5 5',
  plus: 'M12 6v12M6 12h12',
  minus: 'M6 12h12',
  down: 'M7 10l5 5 5-5',
};

/** @typedef {keyof typeof OUTLINES} IconName */

/**
 * A drawing of one path, hidden from screen readers.
 * @param {string} className
 * @param {string} viewBox
 */
export function drawing(className, viewBox) {
  const svg = document.createElementNS('http://www.w3.org/2000/svg', 'svg');
  svg.classList.add(className);
  svg.setAttribute('viewBox', viewBox);
  svg.setAttribute('aria-hidden', 'true');
  return { svg, path: svg.appendChild(document.createElementNS(svg.namespaceURI, 'path')) };
}

/** @param {IconName} name */
export function icon(name) {
  const { svg, path } = drawing('icon', '0 0 24 24');
  path.setAttribute('d', OUTLINES[name]);
  return svg;
}
