// As common/os/hash.c. A page on plain HTTP has no crypto.subtle.
import { hmac } from '@noble/hashes/hmac.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';

const HASH_BYTES = 16;

/** @param {string | Uint8Array} content */
export const hashOf = (content) => bytesToHex(sha256(content).subarray(0, HASH_BYTES));

/** @type {(secret: string, text: string) => string} */
export const hashSign = (secret, text) => bytesToHex(hmac(sha256, secret, text).subarray(0, HASH_BYTES));
