// Loads all that joining needs, so that the tap has only the network to wait for.
import { Core } from '../../common/web/core.js';
import { download } from '../../common/web/download.js';
import { Decoder } from './audio/decoder.js';
import { offersRooms } from './host/first_screen.js';
import { Page } from './page.js';
import { Gate } from './screens/gate.js';
import { broken, NOT_LOADED, UNSUPPORTED } from './screens/messages.js';

/** @param {Gate} gate */
async function start(gate) {
  if (!window.WebAssembly || !window.AudioContext || !window.HTMLDialogElement) return gate.show(UNSUPPORTED);
  const decoder = new Decoder();
  const hasChoice = offersRooms();
  const module = await download(new URL('./core.wasm', import.meta.url)).catch(() => null);
  if (!module) return gate.show(NOT_LOADED);
  if (!WebAssembly.validate(module)) return gate.show(UNSUPPORTED); // it has no SIMD
  new Page(await Core.load(module), decoder, gate).run(await hasChoice);
}

const firstScreen = new Gate();
// Before version 97, Chrome takes the page's security policy to forbid WebAssembly.
start(firstScreen).catch((error) => firstScreen.show(error instanceof WebAssembly.CompileError ? UNSUPPORTED : broken(error)));
