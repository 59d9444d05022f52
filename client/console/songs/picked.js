// What the host has chosen or dropped, as one song's files.

/** @typedef {{name: string, files: {path: string, file: File}[]}} Picked */

const LOOSE_FILES = 'Uploaded song';

/**
 * One folder gives its name to the song, and one file its own.
 * @param {Picked['files']} all
 * @returns {Picked}
 */
function gather(all) {
  const files = all.filter(({ path }) => !/(^|\/)(\.|__MACOSX\/)/.test(path));
  const top = files[0]?.path.split('/')[0] ?? '';
  if (files.length && files.every(({ path }) => path.startsWith(`${top}/`)))
    return { name: top, files: files.map(({ path, file }) => ({ path: path.slice(top.length + 1), file })) };
  return { name: files.length === 1 ? top : LOOSE_FILES, files };
}

/** @param {HTMLInputElement} input */
export const pickedFrom = (input) =>
  gather([...(input.files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file })));

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Picked['files']>}
 */
async function walk(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!some.length) return files;
    for (const child of some) files.push(...(await walk(child)));
  }
}

/** Call it within the drop event, after which the browser takes the items back. @param {DataTransfer} dropped */
export async function droppedFrom(dropped) {
  const found = [...dropped.items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? walk(entry) : file ? [{ path: file.name, file }] : [];
  });
  return gather((await Promise.all(found)).flat());
}
