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
