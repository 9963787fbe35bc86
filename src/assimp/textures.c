/* Assimp's textures: their slots, their images and how they are sampled. */
#include "assimp/import.h"

#include "assimp/properties.h"

#include <stdlib.h>

#define TGA_HEADER_SIZE 18

typedef struct texture_use {
    plinth_slot slot;
    enum aiTextureType type;
    unsigned index;
} texture_use;

/* In slot order. Of two for one slot, the first that a material has wins. */
static const texture_use uses[] = {
    {PLINTH_SLOT_DIFFUSE, aiTextureType_BASE_COLOR, 0},
    {PLINTH_SLOT_DIFFUSE, aiTextureType_DIFFUSE, 0},
    {PLINTH_SLOT_SPECULAR, aiTextureType_SPECULAR, 0},
    {PLINTH_SLOT_NORMAL, aiTextureType_NORMALS, 0},
    {PLINTH_SLOT_NORMAL, aiTextureType_NORMAL_CAMERA, 0},
    {PLINTH_SLOT_BUMP, aiTextureType_HEIGHT, 0},
    {PLINTH_SLOT_EMISSIVE, aiTextureType_EMISSION_COLOR, 0},
    {PLINTH_SLOT_EMISSIVE, aiTextureType_EMISSIVE, 0},
    {PLINTH_SLOT_OPACITY, aiTextureType_OPACITY, 0},
    {PLINTH_SLOT_ROUGHNESS, aiTextureType_DIFFUSE_ROUGHNESS, 0},
    {PLINTH_SLOT_METALLIC, aiTextureType_METALNESS, 0},
    {PLINTH_SLOT_OCCLUSION, aiTextureType_AMBIENT_OCCLUSION, 0},
    {PLINTH_SLOT_AMBIENT, aiTextureType_AMBIENT, 0},
    {PLINTH_SLOT_AMBIENT, aiTextureType_LIGHTMAP, 0},
    {PLINTH_SLOT_SHININESS, aiTextureType_SHININESS, 0},
    {PLINTH_SLOT_DISPLACEMENT, aiTextureType_DISPLACEMENT, 0},
    {PLINTH_SLOT_REFLECTION, aiTextureType_REFLECTION, 0},
    {PLINTH_SLOT_SHEEN, AI_MATKEY_SHEEN_COLOR_TEXTURE},
    {PLINTH_SLOT_CLEARCOAT, AI_MATKEY_CLEARCOAT_TEXTURE},
    {PLINTH_SLOT_CLEARCOAT_ROUGHNESS, AI_MATKEY_CLEARCOAT_ROUGHNESS_TEXTURE},
    {PLINTH_SLOT_CLEARCOAT_NORMAL, AI_MATKEY_CLEARCOAT_NORMAL_TEXTURE},
    {PLINTH_SLOT_SHEEN_ROUGHNESS, AI_MATKEY_SHEEN_ROUGHNESS_TEXTURE},
    {PLINTH_SLOT_TRANSMISSION, AI_MATKEY_TRANSMISSION_TEXTURE},
    {PLINTH_SLOT_THICKNESS, AI_MATKEY_VOLUME_THICKNESS_TEXTURE},
};

/* ---- Images -------------------------------------------------------------------------------- */

/* Assimp's raw texels are the body of a TGA file: BGRA, top row first. */
static const plinth_image *add_texels(pl_assimp_import *import, pl_span name,
                                      const struct aiTexture *from) {
    size_t size = (size_t)from->mWidth * from->mHeight * sizeof(struct aiTexel);
    uint8_t *file = pl_allocate(import->load, TGA_HEADER_SIZE + size, 1);
    if (!file) {
        return NULL;
    }
    const uint8_t header[TGA_HEADER_SIZE] = {
        [2] = 2, /* uncompressed colour */
        [12] = (uint8_t)from->mWidth,
        [13] = (uint8_t)(from->mWidth >> 8),
        [14] = (uint8_t)from->mHeight,
        [15] = (uint8_t)(from->mHeight >> 8),
        [16] = 32,
        [17] = 0x28, /* top row first, with eight bits of alpha */
    };
    memcpy(file, header, sizeof header);
    memcpy(file + sizeof header, from->pcData, size);
    const plinth_image *image = pl_add_embedded_image(
        &import->builder->materials, name, (pl_span){(const char *)file, sizeof header + size});
    pl_release(import->load, file);
    return image;
}

static bool is_usable(const struct aiTexture *texture) {
    return texture->pcData && texture->mWidth > 0 &&
           (texture->mHeight == 0 || PL_MAX(texture->mWidth, texture->mHeight) <= UINT16_MAX);
}

/* An embedded image is named "*" and its number, or as the file that it once was. */
static uint32_t find_embedded(const struct aiScene *scene, pl_span name) {
    if (name.start[0] == '*') {
        char digits[12] = "";
        memcpy(digits, name.start + 1, PL_MIN(name.size - 1, sizeof digits - 1));
        unsigned long index = strtoul(digits, NULL, 10);
        return index < scene->mNumTextures && is_usable(scene->mTextures[index]) ? (uint32_t)index
                                                                                 : PL_NONE;
    }
    uint32_t namesake = PL_NONE;
    for (uint32_t i = 0; i < scene->mNumTextures; i++) {
        if (!is_usable(scene->mTextures[i])) {
            continue;
        }
        pl_span path = pl_assimp_span(&scene->mTextures[i]->mFilename);
        if (pl_span_equals(path, name)) {
            return i;
        }
        if (pl_span_equals(pl_path_name(path), pl_path_name(name))) {
            namesake = PL_MIN(namesake, i);
        }
    }
    return namesake;
}

static const plinth_image *add_image(pl_assimp_import *import, pl_span name) {
    pl_materials *materials = &import->builder->materials;
    uint32_t index = find_embedded(import->scene, name);
    if (index == PL_NONE) {
        pl_wanted wanted = {.name = name, .is_image = true};
        const pl_found *found = pl_find_file(import->load, &materials->finder, wanted);
        return found && pl_warn_of_find(&materials->finder, wanted, found, "missing-texture",
                                        pl_whole_model(import->load))
                   ? pl_add_image(materials, name, found)
                   : NULL;
    }
    if (!import->embedded_images[index]) {
        const struct aiTexture *from = import->scene->mTextures[index];
        name = from->mFilename.length > 0 ? pl_assimp_span(&from->mFilename) : name;
        import->embedded_images[index] =
            from->mHeight > 0
                ? add_texels(import, name, from)
                : pl_add_embedded_image(materials, name,
                                        (pl_span){(const char *)from->pcData, from->mWidth});
    }
    return import->embedded_images[index];
}

bool pl_assimp_mention_textures(pl_assimp_import *import) {
    const struct aiScene *scene = import->scene;
    for (unsigned i = 0; i < scene->mNumMaterials; i++) {
        for (unsigned k = 0; k < scene->mMaterials[i]->mNumProperties; k++) {
            const struct aiMaterialProperty *property = scene->mMaterials[i]->mProperties[k];
            pl_wanted wanted = {.name = pl_assimp_text_of(property), .is_image = true};
            if (pl_span_is(pl_assimp_span(&property->mKey), _AI_MATKEY_TEXTURE_BASE) &&
                !pl_mention_file(import->load, &import->builder->materials.finder, wanted)) {
                return false;
            }
        }
    }
    return true;
}

/* ---- Sampling ------------------------------------------------------------------------------ */

static plinth_wrap wrap_of(int mode) {
    return mode == aiTextureMapMode_Mirror                                    ? PLINTH_WRAP_MIRROR
           : mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal ? PLINTH_WRAP_CLAMP
                                                                              : PLINTH_WRAP_REPEAT;
}

static void read_sampling(const struct aiMaterial *from, const texture_use *use,
                          const struct aiMesh *mesh, plinth_texture *texture) {
    int set = pl_assimp_integer(from, 0, AI_MATKEY_UVWSRC(use->type, use->index));
    bool has_set = set > 0 && set < AI_MAX_NUMBER_OF_TEXTURECOORDS && mesh->mTextureCoords[set];
    texture->uv_set = has_set ? (uint32_t)set : 0;
    texture->wrap_u =
        wrap_of(pl_assimp_integer(from, 0, AI_MATKEY_MAPPINGMODE_U(use->type, use->index)));
    texture->wrap_v =
        wrap_of(pl_assimp_integer(from, 0, AI_MATKEY_MAPPINGMODE_V(use->type, use->index)));
    float stated[5]; /* an aiUVTransform: offset, scale and angle */
    if (pl_assimp_floats(from, stated, 5, AI_MATKEY_UVTRANSFORM(use->type, use->index))) {
        pl_place_upward_uvs(texture, stated + 2, stated, stated[4]);
    }
    if (texture->slot == PLINTH_SLOT_OPACITY) {
        texture->channel = PL_CHANNEL_UNSTATED;
    } else if (texture->slot == PLINTH_SLOT_BUMP) {
        pl_assimp_floats(from, &texture->strength, 1, AI_MATKEY_BUMPSCALING);
    }
}

bool pl_assimp_add_textures(pl_assimp_import *import, const struct aiMesh *mesh,
                            const struct aiMaterial *from, plinth_material *material) {
    plinth_texture textures[PL_SLOT_COUNT];
    size_t count = 0;
    for (size_t i = 0; i < PL_COUNT_OF(uses); i++) {
        pl_span name = pl_assimp_text(from, AI_MATKEY_TEXTURE(uses[i].type, uses[i].index));
        if (name.size == 0 || (count > 0 && textures[count - 1].slot == uses[i].slot)) {
            continue;
        }
        plinth_texture *texture = &textures[count++];
        *texture = pl_default_texture(uses[i].slot);
        read_sampling(from, &uses[i], mesh, texture);
        texture->image = add_image(import, name);
        if (!texture->image) {
            return false;
        }
    }
    return pl_set_textures(&import->builder->materials, material, textures, count);
}
