// The memory of one WebAssembly instance.

import { LoadError } from '../error.js';
import type { Bytes } from '../scene.js';

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
const legacy = new TextDecoder('windows-1252');

/** Only a path can be other than UTF-8: an old model may add a legacy name to a UTF-8 folder. */
function decode(bytes: Bytes): string {
  try {
    return utf8.decode(bytes);
  } catch {
    const slash = bytes.lastIndexOf(0x2f);
    return slash < 0
      ? legacy.decode(bytes)
      : `${decode(bytes.subarray(0, slash))}/${decode(bytes.subarray(slash + 1))}`;
  }
}

export class Heap {
  private lastView = new DataView(new ArrayBuffer(0));

  constructor(
    private readonly memory: WebAssembly.Memory,
    private readonly allocateZeroed: (size: number) => number,
  ) {}

  /** A view lasts only until the memory grows. */
  get view(): DataView {
    if (this.lastView.buffer.byteLength === 0) {
      this.lastView = new DataView(this.memory.buffer);
    }
    return this.lastView;
  }

  /** Calls pass addresses as signed numbers, so those above 2 GiB arrive negative. */
  bytes(address: number, size: number): Bytes {
    return new Uint8Array(this.memory.buffer, address >>> 0, size >>> 0);
  }

  copy(address: number, size: number): ArrayBuffer {
    return this.bytes(address, size).slice().buffer;
  }

  pointer(address: number): number {
    return this.view.getUint32(address, true);
  }

  text(address: number, size?: number): string {
    const rest = new Uint8Array(this.memory.buffer, address >>> 0);
    return decode(rest.subarray(0, size ?? rest.indexOf(0)));
  }

  allocate(size: number): number {
    const address = this.allocateZeroed(size) >>> 0;
    if (address === 0) {
      throw new LoadError('out-of-memory', `out of memory: ${size} more bytes were refused`);
    }
    return address;
  }
}
