// Answers { id, bytes, cut } with { id, samples }, { id, address } with { id }, and a failure with { id, error }.
import { download } from '../../../common/web/download.js';
import { decodeSegment, warmUp } from '../../../common/web/decode.js';

warmUp();

self.onmessage = async ({ data: { id, bytes, cut, address } }) => {
  try {
    if (address) return await download(address).then(() => self.postMessage({ id }));
    const samples = await decodeSegment(new Uint8Array(bytes), cut);
    self.postMessage({ id, samples }, { transfer: [samples.buffer] });
  } catch (error) {
    self.postMessage({ id, error: String(error) });
  }
};
