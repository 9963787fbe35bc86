import { messageOf } from '../error.js';
import type { Options } from '../options.js';

export type Download =
  | { bytes: Uint8Array }
  | { bytes?: undefined; fault: string; /** The server says that it has no such file. */ isAbsent: boolean };

/** Object stores answer 403 for what they don't have. */
const ABSENT_STATUSES = [403, 404, 410];

async function readBody(response: Response, progress?: (fraction: number) => void): Promise<Uint8Array> {
  const size = Number(response.headers.get('content-length'));
  if (!progress || !size || !response.body) {
    return new Uint8Array(await response.arrayBuffer());
  }
  let received = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      received += chunk.length;
      progress(Math.min(received / size, 1));
      output.enqueue(chunk);
    },
  });
  return new Uint8Array(await new Response(response.body.pipeThrough(counter)).arrayBuffer());
}

/** Development servers answer with the application's page for any path that they don't have. */
function isPage(response: Response, bytes: Uint8Array): boolean {
  const isHtml = response.headers.get('content-type')?.startsWith('text/html') ?? false;
  return isHtml && new TextDecoder().decode(bytes.subarray(0, 256)).trimStart().startsWith('<');
}

/** Rejects only if the load is aborted. */
export async function download(url: string, options: Options, progress?: (fraction: number) => void): Promise<Download> {
  try {
    const response = await (options.fetch ?? fetch)(url, { signal: options.signal });
    if (!response.ok) {
      await response.body?.cancel();
      const fault = `the server answered ${response.status} ${response.statusText}`.trim();
      return { fault, isAbsent: ABSENT_STATUSES.includes(response.status) };
    }
    const bytes = await readBody(response, progress);
    return isPage(response, bytes) ? { fault: 'the server sent a web page in its place', isAbsent: true } : { bytes };
  } catch (error) {
    options.signal?.throwIfAborted();
    return { fault: `it can't be fetched (${messageOf(error)})`, isAbsent: false };
  }
}
