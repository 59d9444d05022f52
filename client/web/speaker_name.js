const MAX_NAME_BYTES = 64;

/** As the server takes names: no controls, no half characters, and cut between characters. @param {string} typed */
export function cleanName(typed) {
  const name = typed.replace(/[\p{Cc}\p{Cs}\u2028-\u202e\u2066-\u2069]/gu, '').trim();
  return name.slice(0, new TextEncoder().encodeInto(name, new Uint8Array(MAX_NAME_BYTES)).read);
}
