const CAPTURE_PATTERN = 0x4f676753; // "OggS"
const AT_LACING_COUNT = 26;
const HEADER_BYTES = 27;
const CONTINUES = 255; // a lacing value that does not end its packet
const CUT_SHORT = 'the Ogg file is cut short';

/**
 * The packets of an Ogg file with one stream (RFC 3533). Throws if it is cut short.
 * @param {Uint8Array} file
 */
export function oggPackets(file) {
  const fields = new DataView(file.buffer, file.byteOffset, file.length);
  const bodies = new Uint8Array(file.length); // end to end, since a packet may span pages
  const packets = [];
  let packetStart = 0;
  let packetEnd = 0;
  for (let at = 0; at < file.length; ) {
    if (at + HEADER_BYTES > file.length) throw new Error(CUT_SHORT);
    if (fields.getUint32(at) !== CAPTURE_PATTERN) throw new Error('not an Ogg file');
    const count = file[at + AT_LACING_COUNT];
    const lacing = file.subarray(at + HEADER_BYTES, (at += HEADER_BYTES + count));
    if (lacing.length < count) throw new Error(CUT_SHORT);
    for (const size of lacing) {
      if (at + size > file.length) throw new Error(CUT_SHORT);
      bodies.set(file.subarray(at, (at += size)), packetEnd);
      packetEnd += size;
      if (size === CONTINUES) continue;
      packets.push(bodies.subarray(packetStart, packetEnd));
      packetStart = packetEnd;
    }
  }
  if (packetStart < packetEnd) throw new Error(CUT_SHORT);
  return packets;
}
