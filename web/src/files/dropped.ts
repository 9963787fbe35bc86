// Turns what a drop or a file picker gives into files by their paths.

import type { FileMap } from '../options.js';

/** Those that name other files come first: a download often has one model in several formats. */
const MODEL_EXTENSIONS = ['glb', 'gltf', 'fbx', 'usdz', 'usd', 'usdc', 'usda', 'dae', 'obj', '3mf', 'ply', 'stl', 'off'];
/** These come after all plain models, which may have been unpacked from them. */
const ARCHIVE_EXTENSIONS = ['zae', 'kmz', 'zip', 'gz'];
const EXTENSIONS = [...MODEL_EXTENSIONS, ...ARCHIVE_EXTENSIONS];

async function addEntry(files: Map<string, File>, entry: FileSystemEntry): Promise<void> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    files.set(entry.fullPath.slice(1), file);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const nextBatch = (): Promise<FileSystemEntry[]> =>
    new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) {
    await Promise.all(batch.map((child) => addEntry(files, child)));
  }
}

/** Walks any folders. Call it while the drop event runs: a DataTransfer is empty afterwards. */
export async function gatherFiles(source: DataTransfer | FileList | readonly File[]): Promise<Map<string, File>> {
  if (!('items' in source)) {
    return new Map([...source].map((file) => [file.webkitRelativePath || file.name, file]));
  }
  const entries = [...source.items].map((item) => item.webkitGetAsEntry()).filter((entry) => entry !== null);
  if (entries.length === 0) {
    return gatherFiles(source.files);
  }
  const files = new Map<string, File>();
  await Promise.all(entries.map((entry) => addEntry(files, entry)));
  return files;
}

/** The paths that look like models or archives, the likeliest first. */
export function findModels(files: FileMap): string[] {
  const rank = (path: string): number => EXTENSIONS.indexOf(/\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? '');
  const isArchive = (path: string): number => Number(rank(path) >= MODEL_EXTENSIONS.length);
  const depth = (path: string): number => path.split('/').length;
  // macOS adds a "._" twin of every file to an archive.
  return [...files.keys()]
    .filter((path) => rank(path) >= 0 && !/(^|\/)\._/.test(path))
    .sort((a, b) => isArchive(a) - isArchive(b) || depth(a) - depth(b) || rank(a) - rank(b) || (a < b ? -1 : 1));
}
