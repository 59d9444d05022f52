// Bundles a page. Whatever it refers to becomes an asset named by its content, so a browser may keep it for ever.
// index.html refers to files by src="./NAME" or href="./NAME", and a script by new URL('./NAME', import.meta.url).
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

const BROWSERS = ['safari16.4', 'chrome97', 'firefox98'];
const HTML_REFERENCE = /(?<=\b(?:src|href)=")\.\.?\/[^"#]+\.\w+(?=")/g;
const SCRIPT_REFERENCE = /(?<=new URL\(')\.\.?\/[^']+\.\w+(?=', import\.meta\.url\))/g;

async function replaceEach(text, pattern, replace) {
  const replacements = await Promise.all((text.match(pattern) ?? []).map(replace));
  return text.replace(pattern, () => replacements.shift());
}

/** Returns the page's HTML, and adds to `assets`, a map from name to bytes. */
export async function bundlePage(folder, buildFolder, assets) {
  const esbuild = createRequire(path.join(buildFolder, 'package.json'))('esbuild');

  async function loadScript({ path: file }) {
    if (file.includes('node_modules')) return undefined;
    const toAsset = async (reference) => `./${await addAsset(path.dirname(file), reference)}`;
    return { contents: await replaceEach(readFileSync(file, 'utf8'), SCRIPT_REFERENCE, toAsset) };
  }

  async function compile(file) {
    const { outputFiles } = await esbuild.build({
      entryPoints: [file],
      bundle: true,
      minify: true,
      format: 'esm',
      charset: 'utf8',
      target: BROWSERS,
      write: false,
      nodePaths: [path.join(buildFolder, 'node_modules')],
      plugins: [{ name: 'assets', setup: (build) => build.onLoad({ filter: /\.js$/ }, loadScript) }],
    });
    return outputFiles[0].contents;
  }

  async function addAsset(from, reference) {
    const built = path.join(buildFolder, reference);
    const { name, ext } = path.parse(reference);
    const file = ext === '.wasm' && existsSync(built) ? built : path.join(from, reference);
    const bytes = ['.js', '.css'].includes(ext) ? await compile(file) : readFileSync(file);
    const asset = `${name}-${createHash('sha256').update(bytes).digest('hex').slice(0, 12)}${ext}`;
    assets.set(asset, bytes);
    return asset;
  }

  const html = readFileSync(path.join(folder, 'index.html'), 'utf8').replace(/^ +/gm, '');
  return replaceEach(html, HTML_REFERENCE, async (reference) => `assets/${await addAsset(folder, reference)}`);
}
