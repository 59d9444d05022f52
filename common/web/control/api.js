import { recall } from './key.js';

const ANSWER_LIMIT_MS = 10000;
const SILENCE_LIMIT_MS = 12000; // the server sends something every 5 s

export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message, code = '') {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/**
 * @param {string} method
 * @param {string} path from the server's root, which a reverse proxy may have put anywhere
 * @param {object} [body] sent as JSON, unless it is a Blob
 * @param {AbortSignal} [signal]
 */
export async function send(method, path, body, signal) {
  const isRaw = body instanceof Blob;
  const type = isRaw ? 'application/octet-stream' : 'application/json';
  const headers = { authorization: `Bearer ${recall('key')}`, 'content-type': type };
  const response = await fetch(`../${path}`, { method, headers, body: isRaw ? body : JSON.stringify(body), signal });
  if (response.ok) return response;
  // An error that is not JSON is a proxy's, and means that the server is away.
  const { error, code } = await response.json();
  throw new Refusal(response.status, error, code);
}

/**
 * Throws a Refusal if the server says no, and any other error if it does not answer.
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 */
export async function call(method, path, body) {
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), ANSWER_LIMIT_MS);
  try {
    return await (await send(method, path, body, limit.signal)).json();
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Hands over an answer's text as it comes, until it ends, falls silent or is aborted.
 * @param {string} path
 * @param {AbortController} stream
 * @param {(text: string) => void} onText
 */
export async function readAsItComes(path, stream, onText) {
  const watch = () => setTimeout(() => stream.abort(), SILENCE_LIMIT_MS);
  let watchdog = watch();
  try {
    const { body } = await send('GET', path, undefined, stream.signal);
    const reader = /** @type {ReadableStream<Uint8Array>} */ (body).getReader();
    const decoder = new TextDecoder();
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      clearTimeout(watchdog);
      watchdog = watch();
      onText(decoder.decode(chunk.value, { stream: true }));
    }
  } finally {
    clearTimeout(watchdog);
  }
}

/**
 * Reads server-sent events. EventSource cannot send the key.
 * @param {string} path
 * @param {AbortController} stream
 * @param {(event: any) => void} onEvent
 */
export function follow(path, stream, onEvent) {
  let unfinished = '';
  return readAsItComes(path, stream, (text) => {
    const lines = (unfinished + text).split('\n');
    unfinished = lines.pop() ?? '';
    for (const line of lines) if (line.startsWith('data:')) onEvent(JSON.parse(line.slice('data:'.length)));
  });
}

/** A sentence for the host. @param {unknown} error from call() */
export function explain(error) {
  if (!(error instanceof Refusal)) return 'The server did not answer.';
  const cause = error.message.replace(/^the body: /, '');
  return `${cause.replace(/^(the|that|there|too|an?|no|several|mend) /, (word) => word[0].toUpperCase() + word.slice(1))}.`;
}
