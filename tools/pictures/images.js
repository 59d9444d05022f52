// Writes pictures into docs/images through ffmpeg, with a palette so that they stay small.
// @ts-check
import { execFileSync } from 'node:child_process';
import { statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { scratchFolder } from '../../tests/browser/support/server.js';

const FOLDER = fileURLToPath(new URL('../../docs/images', import.meta.url));
const MARGIN_PIXELS = 5; // on each side of a screen that stands beside others
const MARGIN_COLOUR = '0x0b0910';

/** An ffmpeg filter that puts its inputs in a row. @param {number} count */
function inRow(count) {
  if (count === 1) return 'null';
  const pad = `pad=iw+${2 * MARGIN_PIXELS}:ih+${2 * MARGIN_PIXELS}:${MARGIN_PIXELS}:${MARGIN_PIXELS}:${MARGIN_COLOUR}`;
  const inputs = [...Array(count).keys()];
  const padded = inputs.map((i) => `[${i}]format=rgb24,${pad}[p${i}];`).join('');
  return `${padded}${inputs.map((i) => `[p${i}]`).join('')}hstack=${count}`;
}

/**
 * @param {string} name of the file
 * @param {Buffer[][]} screens from the left, each as its PNG frames
 * @param {number} framesPerSecond
 * @param {string[]} options for ffmpeg's encoder
 */
function encode(name, screens, framesPerSecond, options) {
  const inputs = screens.flatMap((frames) => {
    const file = path.join(scratchFolder(), 'frames');
    writeFileSync(file, Buffer.concat(frames));
    return ['-f', 'png_pipe', '-framerate', String(framesPerSecond), '-i', file];
  });
  // Dithering would double a file's size.
  const filter = `${inRow(screens.length)},split[a][b];[a]palettegen[palette];[b][palette]paletteuse=dither=none`;
  const file = path.join(FOLDER, name);
  execFileSync('ffmpeg', ['-v', 'error', '-y', ...inputs, '-filter_complex', filter, ...options, file]);
  console.log(`docs/images/${name}: ${Math.round(statSync(file).size / 1000)} kB`);
}

/** Saves PNG screenshots of one height side by side. @type {(name: string, ...screens: Buffer[]) => void} */
export function savePicture(name, ...screens) {
  const stills = screens.map((screen) => [screen]);
  encode(`${name}.png`, stills, 1, ['-compression_level', '9', '-update', '1']);
}

/** Saves films of one length side by side.
 * @type {(name: string, screens: Buffer[][], framesPerSecond: number) => void} */
export const saveAnimation = (name, screens, framesPerSecond) => encode(`${name}.gif`, screens, framesPerSecond, []);
