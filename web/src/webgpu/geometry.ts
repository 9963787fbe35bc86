// Uploads vertices and indices, with layouts that feed every location whatever a mesh lacks.
import type { Runtime } from '../runtime/runtime.js';
import type { Attribute, Buffers, Stream } from '../scene.js';
import { LOCATIONS } from './bindings.js';
import { checked, type Resources } from './resources.js';
import { directFormat, wideFormat, widen } from './vertex-formats.js';

export interface GpuBuffers {
  /** For a pipeline's `vertex.buffers`. Slot 0 has the instances' matrices. */
  readonly layouts: readonly GPUVertexBufferLayout[];
  /** One for each layout. Slot 0's holds one identity matrix. */
  readonly vertexBuffers: readonly GPUBuffer[];
  readonly indexBuffer: GPUBuffer | null;
  readonly indexFormat: GPUIndexFormat;
}

/** The identity matrix, then a column of ones and one of zeros. Every neutral value is among them. */
const CONSTANTS = new Float32Array([
  1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 1, 1, 1, 0, 0, 0, 0,
]);
const [X_AXIS, Z_AXIS, ONES, ZEROS] = [0, 32, 64, 80];

const NEUTRALS: readonly GPUVertexAttribute[] = [
  { shaderLocation: LOCATIONS.normal, format: 'float32x3', offset: Z_AXIS },
  { shaderLocation: LOCATIONS.color, format: 'float32x4', offset: ONES },
  { shaderLocation: LOCATIONS.tangent, format: 'float32x3', offset: X_AXIS }, // w reads as 1
  { shaderLocation: LOCATIONS.joints, format: 'uint32x4', offset: ZEROS },
  { shaderLocation: LOCATIONS.weights, format: 'float32x4', offset: X_AXIS },
  ...[LOCATIONS.uv, LOCATIONS.uv1, LOCATIONS.uv2, LOCATIONS.uv3].map(
    (shaderLocation): GPUVertexAttribute => ({ shaderLocation, format: 'float32x2', offset: ZEROS }),
  ),
];

const INSTANCE_LAYOUT: GPUVertexBufferLayout = {
  arrayStride: 64,
  stepMode: 'instance',
  attributes: [0, 1, 2, 3].map((column) => ({
    shaderLocation: LOCATIONS.instance + column,
    format: 'float32x4',
    offset: 16 * column,
  })),
};

/** Of the eight slots that every device has, three go to instances, neutrals and widened values. */
const MOST_DIRECT_STREAMS = 5;

/** A stream, and what a shader reads from it. */
interface Feed extends Stream {
  attributes: GPUVertexAttribute[];
}

interface Located {
  attribute: Attribute;
  stream: Stream;
  shaderLocation: number;
}

function locationOf({ semantic, set }: Attribute): number | undefined {
  const locations: Partial<Record<string, number>> = LOCATIONS;
  return locations[set > 0 ? semantic + set : semantic];
}

function widenAll(runtime: Runtime, list: Located[], vertexCount: number): Feed {
  const stride = list.reduce((sum, { attribute }) => sum + 4 * attribute.componentCount, 0);
  const feed: Feed = { vertices: new Uint8Array(stride * vertexCount), stride, attributes: [] };
  let offset = 0;
  for (const { attribute, stream, shaderLocation } of list) {
    widen(runtime, attribute, stream, feed, offset);
    feed.attributes.push({ shaderLocation, format: wideFormat(attribute), offset });
    offset += 4 * attribute.componentCount;
  }
  return feed;
}

function planFeeds(runtime: Runtime, buffers: Buffers): Feed[] {
  const feeds = buffers.streams.map((stream): Feed => ({ ...stream, attributes: [] }));
  const awkward: Located[] = [];
  for (const attribute of buffers.attributes) {
    const shaderLocation = locationOf(attribute);
    const stream = feeds[attribute.stream];
    if (shaderLocation === undefined || !stream) {
      continue;
    }
    const format = directFormat(attribute, stream.stride);
    if (format && attribute.stream < MOST_DIRECT_STREAMS) {
      stream.attributes.push({ shaderLocation, format, offset: attribute.offset });
    } else {
      awkward.push({ attribute, stream, shaderLocation });
    }
  }
  feeds.push(widenAll(runtime, awkward, buffers.vertexCount));
  return feeds.filter((feed) => feed.attributes.length > 0);
}

/** `constants` holds CONSTANTS. */
function uploadBuffers(runtime: Runtime, resources: Resources, buffers: Buffers, constants: GPUBuffer): GpuBuffers {
  const { VERTEX, INDEX } = GPUBufferUsage;
  const feeds = planFeeds(runtime, buffers);
  const fed = feeds.flatMap((feed) => feed.attributes.map((attribute) => attribute.shaderLocation));
  const lacking = NEUTRALS.filter((neutral) => !fed.includes(neutral.shaderLocation));
  return {
    layouts: [
      INSTANCE_LAYOUT,
      { arrayStride: 0, attributes: lacking },
      ...feeds.map(({ stride, attributes }) => ({ arrayStride: stride, attributes })),
    ],
    vertexBuffers: [
      constants,
      constants,
      ...feeds.map((feed) => resources.buffer('vertices', VERTEX, feed.vertices)),
    ],
    indexBuffer: buffers.indices && resources.buffer('indices', INDEX, buffers.indices),
    indexFormat: buffers.indices?.BYTES_PER_ELEMENT === 2 ? 'uint16' : 'uint32',
  };
}

export function uploadGeometry(runtime: Runtime, resources: Resources, all: readonly Buffers[]): Promise<GpuBuffers[]> {
  return checked(resources.device, 'upload the geometry', () => {
    const constants = resources.buffer('neutral values', GPUBufferUsage.VERTEX, CONSTANTS);
    return all.map((buffers) => uploadBuffers(runtime, resources, buffers, constants));
  });
}
