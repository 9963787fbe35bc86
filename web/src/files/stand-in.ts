// An OBJ file's libraries are read after all its geometry. A stand-in that has only the lines that
// name them shows which files are needed, so that the model itself is parsed just once.

const [NEWLINE, LETTER_M] = [0x0a, 0x6d];
const NAMING_LINE = /^\s*(mtllib|usemtl)\s/;
const KEYWORD_ROOM = 32;
const encoder = new TextEncoder();
const TRIANGLE = encoder.encode('v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n');

/** Null if the model is no OBJ file. Whatever a stand-in misses, a run on the model finds. */
export function standInFor(path: string, content: Uint8Array): Blob | null {
  if (!/\.obj$/i.test(path)) {
    return null;
  }
  const decoder = new TextDecoder();
  const lines: BlobPart[] = [];
  // Both keywords have an m, which no line of numbers has.
  for (let at = content.indexOf(LETTER_M); at >= 0; at = content.indexOf(LETTER_M, at)) {
    const start = content.lastIndexOf(NEWLINE, at) + 1;
    at = content.indexOf(NEWLINE, at) + 1 || content.length;
    if (NAMING_LINE.test(decoder.decode(content.subarray(start, Math.min(at, start + KEYWORD_ROOM))))) {
      lines.push(content.slice(start, at));
    }
  }
  return new Blob([...lines, '\n', TRIANGLE]);
}
