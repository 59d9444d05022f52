// As much of Node.js as these scripts use, in place of a package of all its types.
declare module 'node:*';
declare const process: { argv: string[]; exitCode: number; exit(status: number): never };
declare const Buffer: { concat(parts: Buffer[]): Buffer; from(text: string, encoding: string): Buffer };
type Buffer = Uint8Array;
