// Turns WebGPU's silent failures into rejections, and remembers what to destroy.

export type GpuErrorCode = 'validation' | 'out-of-memory' | 'internal' | 'device-lost' | 'limit';

/** A device call failed, or the model needs more than the device has. */
export class GpuError extends Error {
  override readonly name = 'GpuError';

  constructor(
    readonly code: GpuErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

const FILTERS = ['validation', 'out-of-memory', 'internal'] as const;

/** Rejects if the device is lost, once it has done all that it was given. */
export async function checkAlive(device: GPUDevice): Promise<void> {
  const done = device.queue.onSubmittedWorkDone();
  await Promise.allSettled([done]);
  const loss = await Promise.race([device.lost, done]);
  if (loss) {
    throw new GpuError('device-lost', `the GPU device is lost: ${loss.message || loss.reason}`);
  }
}

/**
 * Makes the device calls in `work`, and rejects if one fails. `work` must not wait: error scopes
 * belong to the whole device, so they would catch the errors of the frames drawn meanwhile.
 */
export async function checked<T>(device: GPUDevice, task: string, work: () => T): Promise<T> {
  FILTERS.forEach((filter) => device.pushErrorScope(filter));
  const outcome = (async () => work())();
  // Running out of memory makes later calls invalid, so it is the one to report.
  const scopes = [...FILTERS].reverse().map(async (code) => {
    const error = await device.popErrorScope();
    return error && new GpuError(code, `can't ${task}: ${error.message.trim()}`);
  });
  const [result, ...reports] = await Promise.allSettled([outcome, ...scopes]);
  for (const report of reports) {
    if (report.status === 'fulfilled' && report.value) {
      throw report.value;
    }
  }
  if (result.status === 'rejected') {
    throw asGpuError(task, result.reason);
  }
  return result.value;
}

export function asGpuError(task: string, cause: unknown): GpuError {
  if (cause instanceof GpuError) {
    return cause;
  }
  const reason = cause instanceof Error ? cause.message : String(cause);
  const code = cause instanceof RangeError ? 'out-of-memory' : 'validation';
  return new GpuError(code, `can't ${task}: ${reason}`, { cause });
}

export function checkBufferSize(device: GPUDevice, contents: string, size: number): void {
  const limit = device.limits.maxBufferSize;
  if (size > limit) {
    throw new GpuError(
      'limit',
      `the ${contents} need ${size} bytes, but the device allows ${limit} in one buffer; ` +
        'request a device with a higher maxBufferSize',
    );
  }
}

/** The spacing that the device wants between uniform blocks of this size. */
export function uniformStride(device: GPUDevice, size: number): number {
  const alignment = device.limits.minUniformBufferOffsetAlignment;
  return Math.ceil(size / alignment) * alignment;
}

/** Buffers and textures that are destroyed together. */
export class Resources {
  readonly #made: (GPUBuffer | GPUTexture)[] = [];

  constructor(readonly device: GPUDevice) {}

  buffer(label: string, usage: GPUBufferUsageFlags, data: ArrayBufferView): GPUBuffer {
    const size = Math.max(4, Math.ceil(data.byteLength / 4) * 4);
    checkBufferSize(this.device, label, size);
    const buffer = this.emptyBuffer({ label, size, usage, mappedAtCreation: true });
    const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    new Uint8Array(buffer.getMappedRange()).set(bytes);
    buffer.unmap();
    return buffer;
  }

  emptyBuffer(descriptor: GPUBufferDescriptor): GPUBuffer {
    const buffer = this.device.createBuffer(descriptor);
    this.#made.push(buffer);
    return buffer;
  }

  texture(descriptor: GPUTextureDescriptor): GPUTexture {
    const texture = this.device.createTexture(descriptor);
    this.#made.push(texture);
    return texture;
  }

  destroy(): void {
    this.#made.splice(0).forEach((resource) => resource.destroy());
  }
}

/** Runs an upload. If it fails, this destroys what it made and rejects with a GpuError. */
export async function uploading<T>(device: GPUDevice, work: (resources: Resources) => Promise<T>): Promise<T> {
  const resources = new Resources(device);
  try {
    const made = await work(resources);
    await checkAlive(device);
    return made;
  } catch (cause) {
    resources.destroy();
    await checkAlive(device); // a loss explains whatever else went wrong
    throw asGpuError('upload the model', cause);
  }
}
