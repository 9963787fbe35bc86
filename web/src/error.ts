export type Status =
  | 'argument' | 'file' | 'format' | 'data' | 'empty' | 'out-of-memory' | 'limit';

/** Why a load failed. Its message is "file:line: reason". */
export class LoadError extends Error {
  override readonly name = 'LoadError';

  constructor(
    readonly status: Status,
    /** What is wrong, and what to do. */
    readonly reason: string,
    /** The file at fault, or "". */
    readonly file = '',
    /** From 1; 0 if the fault has no line. */
    readonly line = 0,
    /** Of the faulty byte in a binary file; otherwise 0. */
    readonly offset = 0,
  ) {
    const place = line > 0 ? `${file}:${line}` : file;
    super(place ? `${place}: ${reason}` : reason);
  }
}

/** Node's fetch keeps the useful half of its message in `cause`. */
export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) {
    return String(error);
  }
  return error.cause instanceof Error ? `${error.message}: ${error.cause.message}` : error.message;
}
