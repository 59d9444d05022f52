const PATIENCE_MS = 15000;

/**
 * Gives up on a connection that has silently died, which a browser would wait on for minutes.
 * @param {string | URL} address
 * @param {RequestInit} [options]
 */
export async function download(address, options) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), PATIENCE_MS);
  try {
    const answer = await fetch(address, { ...options, signal: patience.signal });
    if (!answer.ok) throw new Error(`the server answered with status ${answer.status}`);
    return await answer.arrayBuffer();
  } finally {
    clearTimeout(timer);
  }
}

/** @type {(...request: Parameters<typeof download>) => Promise<any>} */
export const downloadJson = async (...request) => JSON.parse(new TextDecoder().decode(await download(...request)));
