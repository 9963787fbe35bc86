// Settles what a material's pixels decide, as src/scene/alpha.c does for decoded images.
import type { AlphaMode, Channel, Image, Material, Slot, Texture } from '../scene.js';
import type { UploadedImage } from './images.js';

/** A map that has pixels. */
export interface Use {
  source: Texture;
  image: UploadedImage;
  texture: GPUTexture;
  channel: Channel;
}

export interface Surface {
  material: Material;
  uses: Map<Slot, Use>;
  alphaMode: AlphaMode;
}

function moveNormalMap(uses: Map<Slot, Use>): void {
  const bump = uses.get('bump');
  if (bump?.image.relief === 'normals') {
    uses.set('normal', uses.get('normal') ?? bump);
    uses.delete('bump');
  }
}

/** Naming the colour image again is how exporters ask for its alpha, even if it has none. */
function pickOpacityChannel(opacity: Use, diffuse: Use | undefined): Channel {
  const usesAlpha = opacity.image.alpha !== 'opaque' || opacity.image === diffuse?.image;
  return usesAlpha ? 'alpha' : 'luminance';
}

function modeOfOpacityMap({ source, image, channel }: Use): AlphaMode {
  if (source.bias !== 0 || source.gain !== 1) {
    return 'blend';
  }
  if (channel === 'alpha') {
    return image.alpha;
  }
  return channel === 'luminance' ? image.brightness : 'blend';
}

function modeOfMaps(diffuse: Use | undefined, opacity: Use | undefined): AlphaMode {
  const modes = [diffuse?.image.alpha, opacity && modeOfOpacityMap(opacity)];
  return (['blend', 'mask'] as const).find((mode) => modes.includes(mode)) ?? 'opaque';
}

export function settleSurface(material: Material, images: ReadonlyMap<Image, UploadedImage>): Surface {
  const uses = new Map<Slot, Use>();
  for (const source of material.textures) {
    const image = images.get(source.image);
    const texture = image?.textures.get(source.colorSpace);
    if (image && texture) {
      uses.set(source.slot, { source, image, texture, channel: source.channel });
    }
  }
  moveNormalMap(uses);
  const [diffuse, opacity] = [uses.get('diffuse'), uses.get('opacity')];
  if (opacity?.channel === 'all') {
    opacity.channel = pickOpacityChannel(opacity, diffuse);
  }
  const ofMaps = modeOfMaps(material.ignoresDiffuseAlpha ? undefined : diffuse, opacity);
  return { material, uses, alphaMode: material.statesAlphaMode ? material.alphaMode : ofMaps };
}
