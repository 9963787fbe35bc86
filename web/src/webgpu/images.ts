// Uploads each image once for each colour space in which it is used, and learns what its pixels say.
import type { Runtime } from '../runtime/runtime.js';
import type { AlphaMode, ColorSpace, Image, ImageLevel, Relief, Scene, Slot, Texture, Warning } from '../scene.js';
import { decode, readPixels, reduce } from './decode.js';
import { fullLevelCount, MipMaker } from './mipmaps.js';
import { featureFor, textureFormat } from './pixel-formats.js';
import { checked, type Resources } from './resources.js';

/** Of an image that the browser decoded; see native/runtime/materials.h. */
export interface Traits {
  alpha?: AlphaMode;
  brightness?: AlphaMode;
  relief?: Relief;
}

export interface UploadedImage {
  textures: Map<ColorSpace, GPUTexture>;
  /** Null if the load decoded it, and so has judged it already. */
  traits: Traits | null;
}

/** Each image in flight holds all its pixels. */
const IMAGES_AT_ONCE = 4;

const DECOMPRESS = "load the model with images: 'decompress'";
const LIST_FORMATS = 'load the model with deviceFormats: deviceFormats(device)';

function usesByImage(scene: Scene, slots: readonly Slot[]): Map<Image, Texture[]> {
  // The bump slot may hold the normal map.
  const isWanted = (slot: Slot): boolean =>
    slots.includes(slot) || (slot === 'bump' && slots.includes('normal'));
  const result = new Map<Image, Texture[]>();
  for (const use of scene.materials.flatMap((material) => material.textures)) {
    if (isWanted(use.slot)) {
      const uses = result.get(use.image) ?? [];
      result.set(use.image, uses);
      uses.push(use);
    }
  }
  return result;
}

function fills(uses: Texture[], slot: Slot): boolean {
  return uses.some((use) => use.slot === slot);
}

export class ImageUploader {
  readonly uploaded = new Map<Image, UploadedImage>();
  readonly #warnings: Warning[] = [];
  readonly #mipMaker: MipMaker;
  /** The maps of the materials whose alpha mode, or a warning about it, depends on the pixels. */
  readonly #unsettled: ReadonlySet<Texture>;

  constructor(
    readonly runtime: Runtime,
    readonly resources: Resources,
    readonly scene: Scene,
    readonly sizeLimit: number,
  ) {
    this.#mipMaker = new MipMaker(resources.device);
    const materials = scene.materials.filter((each) => !each.statesAlphaMode || each.ignoresDiffuseAlpha);
    this.#unsettled = new Set(materials.flatMap((material) => material.textures));
  }

  /** In the images' order, however long each took. */
  get warnings(): Warning[] {
    return this.#warnings.flat();
  }

  async uploadAll(slots: readonly Slot[]): Promise<void> {
    const waiting = [...usesByImage(this.scene, slots)].reverse();
    const work = async (): Promise<void> => {
      try {
        for (let next = waiting.pop(); next; next = waiting.pop()) {
          await this.#upload(...next);
        }
      } finally {
        waiting.length = 0;
      }
    };
    // All must have stopped before a failure is reported, or one could make a texture afterwards.
    const workers = Array.from({ length: IMAGES_AT_ONCE }, work);
    await Promise.allSettled(workers);
    await Promise.all(workers);
  }

  #warn(image: Image, code: string, problem: string): void {
    const message = `${JSON.stringify(image.path)} ${problem}`;
    const file = image.file ?? '';
    this.#warnings[image.index] = { code, message, file, line: 0, offset: 0, count: 1 };
  }

  #warnOfReduction(image: Image): void {
    const problem = `is reduced: the limit is ${this.sizeLimit} pixels a side`;
    this.#warn(image, 'unsuitable-texture', problem);
  }

  #fits({ width, height }: { width: number; height: number }): boolean {
    return Math.max(width, height) <= this.sizeLimit;
  }

  async #upload(image: Image, uses: Texture[]): Promise<void> {
    if (image.levels) {
      await this.#uploadLevels(image, image.levels, uses);
    } else if (image.bytes) {
      const bitmap = await decode(image, image.bytes, this.scene.bottomLeftUvs).catch(() => null);
      if (bitmap) {
        const survey = (fitted: ImageBitmap): Traits => this.#survey(image, fitted, uses);
        await this.#uploadPicture(image, bitmap, uses, survey).finally(() => bitmap.close());
      } else {
        this.#warn(image, 'damaged-texture', "is left out: this browser can't decode it");
      }
    }
  }

  /** Reads the pixels back only where they decide something. */
  #survey(image: Image, bitmap: ImageBitmap, uses: Texture[]): Traits {
    const isMask = fills(uses, 'opacity');
    const decides = uses.some((use) => use.slot === 'diffuse' && this.#unsettled.has(use));
    if (!isMask && !fills(uses, 'bump') && (!decides || image.encoding === 'jpeg')) {
      return {};
    }
    const { runtime } = this;
    return runtime.withArena((arena) => {
      const traits = arena.record('traits');
      runtime.c.classify(arena.writer.copy(readPixels(bitmap).data), bitmap.width, bitmap.height, isMask, traits);
      return runtime.values('traits', traits);
    });
  }

  async #uploadPicture(
    image: Image,
    picture: ImageBitmap | ImageData,
    uses: Texture[],
    survey: (bitmap: ImageBitmap) => Traits | null,
  ): Promise<void> {
    const isWhole = picture instanceof ImageBitmap && this.#fits(picture);
    const source = isWhole ? picture : await reduce(picture, this.sizeLimit);
    if (!isWhole) {
      this.#warnOfReduction(image);
    }
    const size = [source.width, source.height];
    try {
      await this.#makeTextures(image, uses, survey(source), (colorSpace) => {
        const format = colorSpace === 'srgb' ? 'rgba8unorm-srgb' : 'rgba8unorm';
        const texture = this.#mippedTexture(image, format, source);
        this.resources.device.queue.copyExternalImageToTexture({ source }, { texture }, size);
        this.#mipMaker.fill(texture);
        return texture;
      });
    } finally {
      source.close();
    }
  }

  async #uploadLevels(image: Image, all: ImageLevel[], uses: Texture[]): Promise<void> {
    const levels = all.filter((level) => this.#fits(level));
    const plain = image.format === 'rgba8' ? all.at(0) : undefined;
    const [first] = levels;
    if (!first && plain) {
      const { buffer, byteOffset } = plain.pixels;
      const data = new Uint8ClampedArray(buffer, byteOffset, plain.faceSize);
      return this.#uploadPicture(image, new ImageData(data, plain.width), uses, () => null);
    }
    const problem = this.#problemWith(image, first);
    if (problem || !first) {
      return this.#warn(image, 'unsuitable-texture', `is left out: ${problem}`);
    }
    if (levels.length < all.length) {
      this.#warnOfReduction(image);
    }
    return this.#makeTextures(image, uses, null, (colorSpace) =>
      this.#textureOfLevels(image, textureFormat(image, colorSpace), first, levels),
    );
  }

  #problemWith(image: Image, first: ImageLevel | undefined): string | null {
    const feature = featureFor(image.format);
    if (feature && !this.resources.device.features.has(feature)) {
      return `the device lacks "${feature}"; request it, or ${LIST_FORMATS}`;
    }
    if (!first) {
      return `the limit is ${this.sizeLimit} pixels a side; ${DECOMPRESS}`;
    }
    if (first.width % image.blockWidth || first.height % image.blockHeight) {
      return `WebGPU needs sides that are whole blocks; ${LIST_FORMATS}`;
    }
    return null;
  }

  /** Of the first layer and face. */
  #textureOfLevels(
    image: Image,
    format: GPUTextureFormat,
    first: ImageLevel,
    levels: ImageLevel[],
  ): GPUTexture {
    const needsMips = levels.length === 1 && image.blockWidth === 1;
    const texture = needsMips
      ? this.#mippedTexture(image, format, first)
      : this.resources.texture({
          label: image.path,
          size: [first.width, first.height],
          mipLevelCount: levels.length,
          format,
          usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
        });
    levels.forEach(({ pixels, rowSize, faceSize }, mipLevel) => {
      const size = [(rowSize / image.blockSize) * image.blockWidth, (faceSize / rowSize) * image.blockHeight];
      const face = pixels.subarray(0, faceSize);
      this.resources.device.queue.writeTexture({ texture, mipLevel }, face, { bytesPerRow: rowSize }, size);
    });
    if (needsMips) {
      this.#mipMaker.fill(texture);
    }
    return texture;
  }

  #mippedTexture(image: Image, format: GPUTextureFormat, top: ImageLevel | ImageBitmap): GPUTexture {
    const { TEXTURE_BINDING, COPY_DST, RENDER_ATTACHMENT } = GPUTextureUsage;
    return this.resources.texture({
      label: image.path,
      size: [top.width, top.height],
      mipLevelCount: fullLevelCount(top.width, top.height),
      format,
      usage: TEXTURE_BINDING | COPY_DST | RENDER_ATTACHMENT,
    });
  }

  #makeTextures(
    image: Image,
    uses: Texture[],
    traits: Traits | null,
    make: (colorSpace: ColorSpace) => GPUTexture,
  ): Promise<void> {
    const colorSpaces = [...new Set(uses.map((use) => use.colorSpace))];
    return checked(this.resources.device, `upload ${JSON.stringify(image.path)}`, () => {
      const textures = new Map(colorSpaces.map((colorSpace) => [colorSpace, make(colorSpace)]));
      this.uploaded.set(image, { textures, traits });
    });
  }
}
