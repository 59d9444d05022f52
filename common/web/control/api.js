import { recall } from './key.js';
import { Signer } from './signature.js';

const ANSWER_LIMIT_MS = 10000;
const SILENCE_LIMIT_MS = 12000; // the server sends something every 5 s

export class Refusal extends Error {
  /** A new one, if the request's was stale. @type {string | undefined} */
  challenge;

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

/** By session, since a proxy may send each to a server of its own. @type {Map<string, Signer>} */
const signers = new Map();

/**
 * @param {string} path from the server's root, which a reverse proxy may have put anywhere
 * @param {RequestInit} options
 */
async function ask(path, options) {
  const response = await fetch(`../${path}`, options);
  if (response.ok) return response;
  // An error that is not JSON is a proxy's, and means that the server is away.
  const { error, code, challenge } = await response.json();
  throw Object.assign(new Refusal(response.status, error, code), { challenge });
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 */
async function sendSigned(method, path, body, signal) {
  const isRaw = body instanceof Blob;
  const content = isRaw ? new Uint8Array(await body.arrayBuffer()) : JSON.stringify(body);
  const type = isRaw ? 'application/octet-stream' : 'application/json';
  const session = path.match(/^api\/sessions\/([^/]+)/)?.[1] ?? '';
  /** @param {Signer} signer */
  async function attempt(signer) {
    signers.set(session, signer);
    const { authorization, unseal } = signer.sign(recall('key'), method, path, content ?? '');
    const headers = { authorization, 'content-type': type };
    return { response: await ask(path, { method, headers, body: isRaw ? body : content, signal }), unseal };
  }
  const signer = signers.get(session) ?? signers.get('');
  try {
    return await attempt(signer ?? new Signer((await (await ask('challenge', { signal })).json()).challenge));
  } catch (error) {
    if (!(error instanceof Refusal && error.challenge)) throw error;
    return attempt(new Signer(error.challenge));
  }
}

/**
 * @param {string} method
 * @param {string} path from the server's root
 * @param {object} [body] sent as JSON, unless it is a Blob
 * @param {AbortSignal} [signal]
 */
export const send = async (method, path, body, signal) => (await sendSigned(method, path, body, signal)).response;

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
    const { response, unseal } = await sendSigned(method, path, body, limit.signal);
    const answer = await response.json();
    for (const [name, sealed] of Object.entries(answer.sealed ?? {})) answer[name] = unseal(name, sealed);
    delete answer.sealed;
    return answer;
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
