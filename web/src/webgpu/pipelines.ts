// Makes, from one shader, a pipeline for each variant that a model has.
import { WGSL } from './bindings.js';
import type { Variant } from './draws.js';
import { asGpuError, checkAlive, checked, GpuError } from './resources.js';

/** Your shader, and the pass that it will draw in. */
export interface Shader {
  /** WGSL with one vertex and one fragment entry point. plinth's declarations are added to it. */
  code: string;
  /** Of the pass's colour attachment. */
  format: GPUTextureFormat;
  /** Of its depth attachment, if it has one. */
  depthFormat?: GPUTextureFormat;
  /** The default is "less". */
  depthCompare?: GPUCompareFunction;
  sampleCount?: number;
  /** Values for the shader's overrides. */
  constants?: Record<string, number>;
  /** Group 0: a uniform buffer to bind at binding 0, or the layout of a group that you set. */
  group?: GPUBuffer | GPUBindGroupLayout;
  /** Returns the descriptor to use instead, for what the fields above can't say. */
  adjust?: (descriptor: GPURenderPipelineDescriptor, variant: Variant) => GPURenderPipelineDescriptor;
}

export interface Pipelines {
  readonly byVariant: ReadonlyMap<Variant, GPURenderPipeline>;
  /** Group 0, unless you set it. */
  readonly bindGroup: GPUBindGroup | null;
}

/** For colours that are not premultiplied. */
const OVER: GPUBlendState = {
  color: { srcFactor: 'src-alpha', dstFactor: 'one-minus-src-alpha' },
  alpha: { srcFactor: 'one', dstFactor: 'one-minus-src-alpha' },
};

function callersGroup(
  device: GPUDevice,
  group: Shader['group'],
): { layout: GPUBindGroupLayout; bindGroup: GPUBindGroup | null } {
  if (group instanceof GPUBindGroupLayout) {
    return { layout: group, bindGroup: null };
  }
  const visibility = GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT;
  const layout = device.createBindGroupLayout({
    entries: group ? [{ binding: 0, visibility, buffer: {} }] : [],
  });
  const entries = group ? [{ binding: 0, resource: { buffer: group } }] : [];
  return { layout, bindGroup: device.createBindGroup({ layout, entries }) };
}

function describe(
  shader: Shader,
  module: GPUShaderModule,
  layout: GPUPipelineLayout,
  variant: Variant,
): GPURenderPipelineDescriptor {
  const { format, depthFormat, depthCompare = 'less', sampleCount = 1, constants } = shader;
  const descriptor: GPURenderPipelineDescriptor = {
    layout,
    vertex: { module, constants, buffers: variant.buffers.layouts },
    fragment: { module, constants, targets: [variant.blends ? { format, blend: OVER } : { format }] },
    primitive: variant.primitive,
    depthStencil: depthFormat && { format: depthFormat, depthCompare, depthWriteEnabled: !variant.blends },
    multisample: { count: sampleCount },
  };
  return shader.adjust?.(descriptor, variant) ?? descriptor;
}

export async function createPipelines(
  device: GPUDevice,
  shader: Shader,
  layouts: readonly GPUBindGroupLayout[],
  variants: Iterable<Variant>,
): Promise<Pipelines> {
  const { module, layout, bindGroup } = await checked(device, 'use the shader', () => {
    const group = callersGroup(device, shader.group);
    return {
      // The caller's code comes first, so that errors give its own line numbers.
      module: device.createShaderModule({ code: `${shader.code}\n${WGSL}` }),
      layout: device.createPipelineLayout({ bindGroupLayouts: [group.layout, ...layouts] }),
      bindGroup: group.bindGroup,
    };
  });
  const pending = [...variants].map(async (variant) => {
    const descriptor = describe(shader, module, layout, variant);
    return [variant, await device.createRenderPipelineAsync(descriptor)] as const;
  });
  const made = await Promise.all(pending).catch((cause: unknown) => asGpuError('make a pipeline', cause));
  await checkAlive(device);
  if (made instanceof GpuError) {
    throw made;
  }
  return { byVariant: new Map(made), bindGroup };
}
