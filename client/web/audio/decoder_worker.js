// Answers each { id, bytes, cut } with { id, samples } or { id, error }.
import { decodeSegment, warmUp } from './decode.js';

warmUp();

self.onmessage = async ({ data: { id, bytes, cut } }) => {
  try {
    const samples = await decodeSegment(new Uint8Array(bytes), cut);
    self.postMessage({ id, samples }, { transfer: [samples.buffer] });
  } catch (error) {
    self.postMessage({ id, error: String(error) });
  }
};
