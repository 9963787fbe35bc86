#include "assimp/process/transfer.h"

#include <stdlib.h>

typedef struct transfer {
    pl_pipe *pipe;
    pl_load *load; /* NULL in the child */
    pl_assimp_copy *copy;
    struct aiNode *last_node; /* see pass_nodes */
} transfer;

typedef bool pass_fn(transfer *job, void *record);

#define PASS(field) pass_bytes(job->pipe, &(field), sizeof(field))
#define PASS_NAME(field) pl_assimp_pass_string(job->pipe, &(field))
/* An array that may be absent, and whose count both ends know. */
#define PASS_OPTIONAL(items, count) pass_optional(job, &(items), count, sizeof *(items))
/* An array and its count. */
#define PASS_ARRAY(items, count) pass_array(job, &(items), &(count), sizeof *(items))
/* An array of pointers to records, and its count. */
#define PASS_LIST(list, count, pass) pass_list(job, &(list), &(count), sizeof **(list), pass)

/* ---- Values, arrays and lists -------------------------------------------------------------- */

static bool pass_bytes(pl_pipe *pipe, void *bytes, size_t size) {
    return size == 0 ||
           (pipe->load ? pl_pipe_receive(pipe, bytes, size) : pl_pipe_send(pipe, bytes, size));
}

struct aiString pl_assimp_string(const char *text) {
    struct aiString string = {0};
    string.length = (uint32_t)strnlen(text, sizeof string.data - 1);
    memcpy(string.data, text, string.length);
    return string;
}

bool pl_assimp_pass_string(pl_pipe *pipe, struct aiString *string) {
    if (!pass_bytes(pipe, &string->length, sizeof string->length)) {
        return false;
    }
    return pass_bytes(pipe, string->data, pl_assimp_span(string).size);
}

/* `pointer` is the address of a pointer of any type. */
static void *pointer_at(const void *pointer) {
    void *value;
    memcpy(&value, pointer, sizeof value);
    return value;
}

/* In the load, points `pointer` to a new array of zeros. The child has its array already. */
static bool make_room(transfer *job, void *pointer, size_t count, size_t item_size) {
    if (!job->load) {
        return true;
    }
    void *block = pl_allocate_zeroed(job->load, count, item_size);
    memcpy(pointer, &block, sizeof block);
    return block && PL_APPEND(job->load, &job->copy->blocks, block);
}

static bool pass_items(transfer *job, void *pointer, size_t count, size_t item_size) {
    return make_room(job, pointer, count, item_size) &&
           pass_bytes(job->pipe, pointer_at(pointer), count * item_size);
}

/* A size that Assimp left unset should end the child, and not pass for a model that is too large.
 */
static void touch_end(const transfer *job, const volatile char *items, size_t size) {
    if (!job->load && items && size > 0) {
        (void)items[size - 1];
    }
}

static bool pass_optional(transfer *job, void *pointer, size_t count, size_t item_size) {
    touch_end(job, pointer_at(pointer), count * item_size);
    uint8_t is_present = pointer_at(pointer) != NULL;
    return PASS(is_present) && (!is_present || pass_items(job, pointer, count, item_size));
}

/* An absent array is an empty one. */
static bool pass_count(transfer *job, const void *items, unsigned *count, size_t item_size) {
    *count = items ? *count : 0;
    touch_end(job, items, *count * item_size);
    return PASS(*count);
}

static bool pass_array(transfer *job, void *pointer, unsigned *count, size_t item_size) {
    return pass_count(job, pointer_at(pointer), count, item_size) &&
           (*count == 0 || pass_items(job, pointer, *count, item_size));
}

/* A hole in the list becomes a record of zeros, so that the others keep their numbers. */
static bool pass_list(transfer *job, void *pointer, unsigned *count, size_t record_size,
                      pass_fn *pass) {
    bool going = pass_count(job, pointer_at(pointer), count, sizeof(void *)) &&
                 (*count == 0 || make_room(job, pointer, *count, sizeof(void *)));
    void **list = pointer_at(pointer);
    for (unsigned i = 0; going && i < *count; i++) {
        if (!list[i]) {
            list[i] =
                job->load ? pl_scratch_record(job->load, 1, record_size) : calloc(1, record_size);
        }
        going = list[i] && pass(job, list[i]);
    }
    return going;
}

/* ---- Meshes -------------------------------------------------------------------------------- */

/* The faces' sizes come first, so that the load can put all their indices in one array. */
static bool pass_faces(transfer *job, struct aiMesh *mesh) {
    bool going = pass_count(job, mesh->mFaces, &mesh->mNumFaces, sizeof *mesh->mFaces) &&
                 make_room(job, &mesh->mFaces, mesh->mNumFaces, sizeof *mesh->mFaces);
    uint64_t total = 0;
    for (unsigned i = 0; going && i < mesh->mNumFaces; i++) {
        going = pass_count(job, mesh->mFaces[i].mIndices, &mesh->mFaces[i].mNumIndices,
                           sizeof(unsigned));
        total += mesh->mFaces[i].mNumIndices;
    }
    unsigned *indices = NULL;
    going = going && make_room(job, &indices, (size_t)PL_MIN(total, SIZE_MAX), sizeof *indices);
    for (unsigned i = 0; going && i < mesh->mNumFaces; i++) {
        struct aiFace *face = &mesh->mFaces[i];
        if (indices) {
            face->mIndices = indices;
            indices += face->mNumIndices;
        }
        going = pass_bytes(job->pipe, face->mIndices, face->mNumIndices * sizeof *indices);
    }
    return going;
}

static bool pass_bone(transfer *job, void *record) {
    struct aiBone *bone = record;
    return PASS_NAME(bone->mName) && PASS(bone->mOffsetMatrix) &&
           PASS_ARRAY(bone->mWeights, bone->mNumWeights);
}

static bool pass_morph_target(transfer *job, void *record) {
    struct aiAnimMesh *target = record;
    return PASS_NAME(target->mName) && PASS(target->mWeight) && PASS(target->mNumVertices) &&
           PASS_OPTIONAL(target->mVertices, target->mNumVertices) &&
           PASS_OPTIONAL(target->mNormals, target->mNumVertices);
}

static bool pass_mesh(transfer *job, void *record) {
    struct aiMesh *mesh = record;
    bool going = PASS_NAME(mesh->mName) && PASS(mesh->mMaterialIndex) && PASS(mesh->mMethod) &&
                 PASS_ARRAY(mesh->mVertices, mesh->mNumVertices) &&
                 PASS_OPTIONAL(mesh->mNormals, mesh->mNumVertices) &&
                 PASS_OPTIONAL(mesh->mTangents, mesh->mNumVertices) &&
                 PASS_OPTIONAL(mesh->mBitangents, mesh->mNumVertices);
    for (size_t set = 0; going && set < AI_MAX_NUMBER_OF_TEXTURECOORDS; set++) {
        going = PASS_OPTIONAL(mesh->mTextureCoords[set], mesh->mNumVertices);
    }
    for (size_t set = 0; going && set < AI_MAX_NUMBER_OF_COLOR_SETS; set++) {
        going = PASS_OPTIONAL(mesh->mColors[set], mesh->mNumVertices);
    }
    return going && pass_faces(job, mesh) && PASS_LIST(mesh->mBones, mesh->mNumBones, pass_bone) &&
           PASS_LIST(mesh->mAnimMeshes, mesh->mNumAnimMeshes, pass_morph_target);
}

/* ---- Materials ----------------------------------------------------------------------------- */

static bool pass_property(transfer *job, void *record) {
    struct aiMaterialProperty *property = record;
    return PASS_NAME(property->mKey) && PASS(property->mSemantic) && PASS(property->mIndex) &&
           PASS(property->mType) && PASS_ARRAY(property->mData, property->mDataLength);
}

static bool pass_material(transfer *job, void *record) {
    struct aiMaterial *material = record;
    return PASS_LIST(material->mProperties, material->mNumProperties, pass_property);
}

/* With no height, it is an image file of `mWidth` bytes. */
static bool pass_texture(transfer *job, void *record) {
    struct aiTexture *texture = record;
    if (!PASS_NAME(texture->mFilename) || !PASS(texture->mWidth) || !PASS(texture->mHeight)) {
        return false;
    }
    uint64_t texels = (uint64_t)texture->mWidth * texture->mHeight;
    return texture->mHeight == 0 ? pass_optional(job, &texture->pcData, texture->mWidth, 1)
                                 : PASS_OPTIONAL(texture->pcData, (size_t)PL_MIN(texels, SIZE_MAX));
}

/* ---- Animations ---------------------------------------------------------------------------- */

static bool pass_motion(transfer *job, void *record) {
    struct aiNodeAnim *keys = record;
    return PASS_NAME(keys->mNodeName) && PASS_ARRAY(keys->mPositionKeys, keys->mNumPositionKeys) &&
           PASS_ARRAY(keys->mRotationKeys, keys->mNumRotationKeys) &&
           PASS_ARRAY(keys->mScalingKeys, keys->mNumScalingKeys);
}

static bool pass_morphing(transfer *job, void *record) {
    struct aiMeshMorphAnim *keys = record;
    bool going = PASS_NAME(keys->mName) &&
                 pass_count(job, keys->mKeys, &keys->mNumKeys, sizeof *keys->mKeys) &&
                 make_room(job, &keys->mKeys, keys->mNumKeys, sizeof *keys->mKeys);
    for (unsigned i = 0; going && i < keys->mNumKeys; i++) {
        struct aiMeshMorphKey *key = &keys->mKeys[i];
        going = PASS(key->mTime) && PASS_ARRAY(key->mValues, key->mNumValuesAndWeights) &&
                pass_items(job, &key->mWeights, key->mNumValuesAndWeights, sizeof *key->mWeights);
    }
    return going;
}

static bool pass_animation(transfer *job, void *record) {
    struct aiAnimation *animation = record;
    return PASS_NAME(animation->mName) && PASS(animation->mTicksPerSecond) &&
           PASS_LIST(animation->mChannels, animation->mNumChannels, pass_motion) &&
           PASS_LIST(animation->mMorphMeshChannels, animation->mNumMorphMeshChannels,
                     pass_morphing);
}

/* ---- The scene ----------------------------------------------------------------------------- */

/* Cameras and lights hold no pointers: each is a name and then numbers. */
static bool pass_named_numbers(transfer *job, struct aiString *name, size_t record_size) {
    return PASS_NAME(*name) && pass_bytes(job->pipe, name + 1, record_size - sizeof *name);
}

static bool pass_camera(transfer *job, void *record) {
    return pass_named_numbers(job, record, sizeof(struct aiCamera));
}

static bool pass_light(transfer *job, void *record) {
    return pass_named_numbers(job, record, sizeof(struct aiLight));
}

static bool queue_node(transfer *job, void *record) {
    job->last_node = job->last_node->mParent = record;
    job->last_node->mParent = NULL;
    return true;
}

static void drop_missing_children(struct aiNode *node) {
    unsigned count = node->mChildren ? node->mNumChildren : 0;
    node->mNumChildren = 0;
    for (unsigned i = 0; i < count; i++) {
        node->mChildren[node->mNumChildren] = node->mChildren[i];
        node->mNumChildren += node->mChildren[i] != NULL;
    }
}

/* Breadth first, since a deep tree would overflow the stack. plinth has no use for `mParent`, so it
 * links the queue. */
static bool pass_nodes(transfer *job, struct aiNode *root) {
    job->last_node = root;
    root->mParent = NULL;
    bool going = true;
    for (struct aiNode *node = root; going && node; node = node->mParent) {
        drop_missing_children(node);
        going = PASS_NAME(node->mName) && PASS(node->mTransformation) &&
                PASS_ARRAY(node->mMeshes, node->mNumMeshes) &&
                PASS_LIST(node->mChildren, node->mNumChildren, queue_node);
    }
    return going;
}

bool pl_assimp_pass_scene(pl_pipe *pipe, pl_assimp_copy *copy) {
    transfer *job = &(transfer){.pipe = pipe, .load = pipe->load, .copy = copy};
    struct aiScene *scene = &copy->scene;
    return PASS_NAME(copy->generator) && PASS_NAME(copy->copyright) &&
           make_room(job, &scene->mRootNode, 1, sizeof(struct aiNode)) &&
           pass_nodes(job, scene->mRootNode) &&
           PASS_LIST(scene->mMeshes, scene->mNumMeshes, pass_mesh) &&
           PASS_LIST(scene->mMaterials, scene->mNumMaterials, pass_material) &&
           PASS_LIST(scene->mTextures, scene->mNumTextures, pass_texture) &&
           PASS_LIST(scene->mAnimations, scene->mNumAnimations, pass_animation) &&
           PASS_LIST(scene->mCameras, scene->mNumCameras, pass_camera) &&
           PASS_LIST(scene->mLights, scene->mNumLights, pass_light);
}

void pl_assimp_release_copy(pl_load *load, pl_assimp_copy *copy) {
    for (size_t i = 0; i < copy->blocks.count; i++) {
        pl_release(load, copy->blocks.items[i]);
    }
    *copy = (pl_assimp_copy){0};
}
