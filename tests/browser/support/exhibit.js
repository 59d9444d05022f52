// An exhibit's song, config file and boards.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { scratchFolder } from './server.js';
import { standIn } from './stand_in.js';

const VOICES = ['soprano', 'alto', 'tenor', 'baritone', 'bass'];

/** Eight choirs of five in an oval of 14 by 9 m, as entries of a config. */
export const FORTY = Array.from({ length: 40 }, (_, index) => {
  const [choir, voice] = [Math.floor(index / 5) + 1, VOICES[index % 5]];
  const angle = (2 * Math.PI * (index + 0.6 * (choir - 1) + 0.8)) / 44.8;
  const position = [8 + 7 * Math.sin(angle), 5.5 - 4.5 * Math.cos(angle)].map((metres) => Number(metres.toFixed(1)));
  return { name: `${voice}-${choir}`, layers: [`${voice} ${choir}`], position };
});

/** A config whose `main` is pinned. Give `words` to the server; `read` gives what is on disk. */
export function writeConfig(session, more = {}) {
  const file = path.join(scratchFolder(), 'exhibit.json');
  const config = { version: 1, ...more, sessions: [{ name: 'main', mode: 'pinned', ...session }] };
  writeFileSync(file, JSON.stringify(config, null, 2));
  const read = () => JSON.parse(readFileSync(file, 'utf8'));
  return { file, words: ['--config', file], read, listed: () => read().sessions[0].speakers };
}

/** A stand-in for tutti-speaker. */
export const board = (server, name, hello = {}) =>
  standIn(server, name, { channels: 2 }, { kind: undefined, ...hello });
