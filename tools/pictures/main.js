// Runs the scenes that the command line names, or all of them. Each sets up a server and saves its pictures.
// @ts-check
import { existsSync } from 'node:fs';
import { launchBrowser } from '../../tests/browser/support/browser.js';
import { program } from '../../tests/browser/support/server.js';
import { race, raceOnConsole } from './race_scenes.js';
import { exhibit, garden, party, room, songs } from './scenes.js';
import { Studio } from './studio.js';

/** @type {Record<string, (studio: Studio) => Promise<void>>} */
const SCENES = { party, room, songs, exhibit, garden, race, 'race-console': raceOnConsole };

/** @type {(text: string, status: number) => never} */
function refuse(text, status) {
  console.error(text);
  process.exit(status);
}

const named = process.argv.slice(2);
if (!named.every((name) => Object.hasOwn(SCENES, name)))
  refuse(`Usage: tools/screenshots [SCENE...]\nThe scenes are: ${Object.keys(SCENES).join(' ')}`, 2);
if (!existsSync(program('tutti-server')))
  refuse(`There is no ${program('tutti-server')}. Build Tutti, or set TUTTI_BIN to the folder of its programs.`, 1);

for (const name of named.length ? named : Object.keys(SCENES)) {
  const studio = new Studio(await launchBrowser());
  try {
    await SCENES[name](studio);
  } catch (error) {
    console.error(`The scene "${name}" failed:`, error);
    process.exitCode = 1;
  } finally {
    await studio.close();
  }
}
