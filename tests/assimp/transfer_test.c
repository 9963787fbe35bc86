/* The scene that comes from Assimp's process: whole, cut short and scrambled. */
#include "assimp/replay.h"
#include "support/records.h"
#include "support/scenes.h"

#include <sys/socket.h>
#include <unistd.h>

#define NAME(text)                                                                                 \
    { sizeof(text) - 1, text }
#define IDENTITY                                                                                   \
    { .a1 = 1, .b2 = 1, .c3 = 1, .d4 = 1 }

typedef struct recording {
    char bytes[8192];
    size_t size;
} recording;

static recording record_sending(struct aiScene scene) {
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    pl_pipe pipe = {.socket = ends[0]};
    assert_true(pl_assimp_pass_scene(&pipe, &(pl_assimp_copy){.scene = scene}) &&
                pl_pipe_flush(&pipe));
    recording sent = {REPLAY_SIGNATURE, REPLAY_START};
    sent.size += (size_t)read(ends[1], sent.bytes + sent.size, sizeof sent.bytes - sent.size);
    close(ends[0]);
    close(ends[1]);
    return sent;
}

static struct aiMesh *make_mesh(void) {
    static struct aiVector3D points[] = {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}};
    static struct aiColor4D colors[3];
    static unsigned corners[] = {0, 1, 2};
    static struct aiFace faces[] = {{3, corners}, {2, corners}};
    static struct aiVertexWeight weight = {1, 0.5F};
    static struct aiBone bone = {
        .mName = NAME("arm"), .mNumWeights = 1, .mWeights = &weight, .mOffsetMatrix = IDENTITY};
    static struct aiAnimMesh target = {
        .mName = NAME("smile"), .mVertices = points, .mNumVertices = 3};
    static struct aiBone *bones[] = {&bone};
    static struct aiAnimMesh *targets[] = {&target};
    static struct aiMesh mesh = {.mNumVertices = 3,
                                 .mVertices = points,
                                 .mTextureCoords = {points},
                                 .mColors = {colors},
                                 .mNumFaces = 2,
                                 .mFaces = faces,
                                 .mNumBones = 1,
                                 .mBones = bones,
                                 .mNumAnimMeshes = 1,
                                 .mAnimMeshes = targets};
    return &mesh;
}

static struct aiMaterial *make_material(void) {
    static float red[] = {1, 0, 0};
    static char first_image[] = "\2\0\0\0*0";
    static struct aiMaterialProperty color = {NAME("$clr.diffuse"), 0,           0,
                                              sizeof red,           aiPTI_Float, (char *)red};
    static struct aiMaterialProperty map = {NAME("$tex.file"),  aiTextureType_DIFFUSE, 0,
                                            sizeof first_image, aiPTI_String,          first_image};
    static struct aiMaterialProperty *properties[] = {&color, &map};
    static struct aiMaterial material = {.mProperties = properties, .mNumProperties = 2};
    return &material;
}

static struct aiAnimation *make_animation(void) {
    static struct aiVectorKey places[] = {{.mTime = 0}, {.mTime = 50, .mValue = {1, 2, 3}}};
    static struct aiNodeAnim motion = {
        .mNodeName = NAME("arm"), .mNumPositionKeys = 2, .mPositionKeys = places};
    static unsigned target;
    static double weight = 1;
    static struct aiMeshMorphKey key = {0, &target, &weight, 1};
    static struct aiMeshMorphAnim morphing = {NAME("root"), 1, &key};
    static struct aiNodeAnim *motions[] = {&motion};
    static struct aiMeshMorphAnim *morphings[] = {&morphing};
    static struct aiAnimation animation = {.mNumChannels = 1,
                                           .mChannels = motions,
                                           .mNumMorphMeshChannels = 1,
                                           .mMorphMeshChannels = morphings};
    return &animation;
}

/* It has one of everything, and a hole among its nodes. */
static recording record_scene(void) {
    struct aiNode arm = {.mName = NAME("arm"), .mTransformation = IDENTITY};
    struct aiNode root = {.mName = NAME("root"),
                          .mTransformation = IDENTITY,
                          .mNumChildren = 2,
                          .mChildren = (struct aiNode *[]){NULL, &arm},
                          .mNumMeshes = 1,
                          .mMeshes = (unsigned[]){0}};
    struct aiTexture texture = {
        .mWidth = 1, .mHeight = 1, .pcData = &(struct aiTexel){.g = 9, .a = 255}};
    return record_sending((struct aiScene){
        .mRootNode = &root,
        .mNumMeshes = 1,
        .mMeshes = (struct aiMesh *[]){make_mesh()},
        .mNumMaterials = 1,
        .mMaterials = (struct aiMaterial *[]){make_material()},
        .mNumAnimations = 1,
        .mAnimations = (struct aiAnimation *[]){make_animation()},
        .mNumTextures = 1,
        .mTextures = (struct aiTexture *[]){&texture},
        .mNumLights = 1,
        .mLights = (struct aiLight *[]){&(struct aiLight){.mName = NAME("arm")}},
        .mNumCameras = 1,
        .mCameras = (struct aiCamera *[]){&(struct aiCamera){.mName = NAME("arm"), .mAspect = 2}}});
}

static const plinth_scene *replay(const recording *sent, size_t size) {
    plinth_error error;
    plinth_options options = {.reader = &replay_reader, .memory_limit = 1 << 20};
    const plinth_scene *scene = plinth_load_memory(sent->bytes, size, &options, &error);
    if (scene) {
        assert_guarantees(scene);
    } else {
        assert_sound_error(&error);
    }
    return scene;
}

static void everything_arrives(void **state) {
    (void)state;
    recording sent = record_scene();
    const plinth_scene *scene = replay(&sent, sent.size);
    assert_int_equal(scene->node_count, 2);
    assert_int_equal(scene->draw_count, 2);
    assert_vector(scene->bounds.max, 0, 1, 2, 0);
    assert_vector(scene->materials[0]->diffuse, 0, 1, 0, 0);
    assert_memory_equal(scene->images[0]->levels[0]->pixels, "\0\11\0\377", 4);
    assert_string_equal(scene->meshes[0]->morph_names[0], "smile");
    assert_string_equal(scene->skins[0]->joints[0]->name, "arm");
    assert_int_equal(scene->animations[0]->track_count, 2);
    assert_float_equal(scene->animations[0]->duration, 2, 0);
    assert_float_equal(scene->cameras[0]->aspect, 2, 0);
    assert_int_equal(scene->light_count, 1);
    plinth_scene_free(scene);
}

static void a_process_may_die_at_any_byte(void **state) {
    (void)state;
    recording sent = record_scene();
    for (size_t size = REPLAY_START + 1; size < sent.size; size++) {
        const plinth_scene *scene = replay(&sent, size);
        assert_true(!scene || strcmp(scene->format, "stl") == 0); /* which any bytes may be */
        plinth_scene_free(scene);
    }
}

static void any_byte_may_be_wrong(void **state) {
    (void)state;
    const recording whole = record_scene();
    size_t loaded = 0;
    for (size_t i = 4 * REPLAY_START; i < 4 * whole.size; i++) {
        recording sent = whole;
        sent.bytes[i / 4] = "\0\2\177\377"[i % 4];
        const plinth_scene *scene = replay(&sent, sent.size);
        loaded += scene != NULL;
        plinth_scene_free(scene);
    }
    assert_in_range(loaded, whole.size, 4 * whole.size - 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(everything_arrives),
        cmocka_unit_test(a_process_may_die_at_any_byte),
        cmocka_unit_test(any_byte_may_be_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
