// Writes BUILD_FOLDER/page_files.c, the tables of server/http/pages.h.
// Usage: node embed_pages.js BUILD_FOLDER PATH=PAGE_FOLDER...
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { bundlePage } from './bundle_page.js';

const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
  '.mp4': 'video/mp4',
  '.webm': 'video/webm',
};

const array = (bytes) => `(const unsigned char[]){${bytes.join(',')}}, ${bytes.length}`;

function row(name, extension, bytes) {
  if (!TYPES[extension]) throw new Error(`${name}: add its media type to ${import.meta.url}`);
  return `{"${name}", "${TYPES[extension]}", ${array(bytes)}, ${array(gzipSync(bytes, { level: 9 }))}},\n`;
}

const table = (name, rows) => `const page_file ${name}[] = {\n${rows.join('')}{0}};\n`;

const [buildFolder, ...pages] = process.argv.slice(2);
const assets = new Map();
const pageRows = [];
for (const page of pages) {
  const [, servedAt, folder] = page.match(/^(.*?)=(.*)$/);
  pageRows.push(row(servedAt, '.html', Buffer.from(await bundlePage(folder, buildFolder, assets))));
}
const assetRows = [...assets.keys()].sort().map((name) => row(name, path.extname(name), assets.get(name)));
writeFileSync(
  path.join(buildFolder, 'page_files.c'),
  `#include "server/http/pages.h"\n${table('PAGES', pageRows)}${table('PAGE_ASSETS', assetRows)}`,
);
