// Fills a texture's mip levels on the GPU, by the same rule as the C library's `mipmaps` option.

const CODE = /* wgsl */ `
// So that the colours of clear pixels don't bleed into visible ones.
override weighs_by_alpha: bool;

@group(0) @binding(0) var above: texture_2d<f32>;

@vertex fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return vec4f(f32(corner & 1) * 4 - 1, f32(corner >> 1) * 4 - 1, 0, 1);
}

// A pixel covers two of the level above along an even side, and parts of three along an odd one.
fn footprint(i: u32, size: u32) -> vec3f {
  if (size == 1) { return vec3f(1, 0, 0); }
  if (size % 2 == 0) { return vec3f(0.5, 0.5, 0); }
  return vec3f(vec3u(size / 2 - i, size / 2, i + 1)) / f32(size);
}

// An sRGB texture gives and takes linear values, so the mean is one of light.
@fragment fn shrink(@builtin(position) position: vec4f) -> @location(0) vec4f {
  let pixel = vec2u(position.xy);
  let size = textureDimensions(above);
  let columns = footprint(pixel.x, size.x);
  let rows = footprint(pixel.y, size.y);
  var sum = vec4f(0);
  var total = 0.0;
  for (var y = 0u; y < 3 && rows[y] > 0; y++) {
    for (var x = 0u; x < 3 && columns[x] > 0; x++) {
      let texel = textureLoad(above, 2 * pixel + vec2u(x, y), 0);
      let area = columns[x] * rows[y];
      let weight = area * select(1, texel.a + 1.0 / 65536, weighs_by_alpha);
      sum += vec4f(texel.rgb * weight, texel.a * area);
      total += weight;
    }
  }
  return vec4f(sum.rgb / total, sum.a);
}`;

export function fullLevelCount(width: number, height: number): number {
  return 32 - Math.clz32(Math.max(width, height));
}

export class MipMaker {
  readonly #pipelines = new Map<GPUTextureFormat, GPURenderPipeline>();

  constructor(readonly device: GPUDevice) {}

  /** Makes every level after the first. The texture must be usable as a render attachment. */
  fill(texture: GPUTexture): void {
    const encoder = this.device.createCommandEncoder();
    this.encode(encoder, texture);
    this.device.queue.submit([encoder.finish()]);
  }

  /** The same, among other commands. */
  encode(encoder: GPUCommandEncoder, texture: GPUTexture): void {
    const level = (baseMipLevel: number): GPUTextureView =>
      texture.createView({ baseMipLevel, mipLevelCount: 1 });
    const pipeline = this.#pipelineFor(texture.format);
    const layout = pipeline.getBindGroupLayout(0);
    for (let i = 1; i < texture.mipLevelCount; i++) {
      const entries = [{ binding: 0, resource: level(i - 1) }];
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view: level(i), loadOp: 'clear', storeOp: 'store' }],
      });
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, this.device.createBindGroup({ layout, entries }));
      pass.draw(3);
      pass.end();
    }
  }

  #pipelineFor(format: GPUTextureFormat): GPURenderPipeline {
    let pipeline = this.#pipelines.get(format);
    if (!pipeline) {
      const module = this.device.createShaderModule({ label: 'plinth mipmaps', code: CODE });
      const constants = { weighs_by_alpha: Number(format.endsWith('-srgb')) };
      pipeline = this.device.createRenderPipeline({
        layout: 'auto',
        vertex: { module },
        fragment: { module, constants, targets: [{ format }] },
      });
      this.#pipelines.set(format, pipeline);
    }
    return pipeline;
  }
}
