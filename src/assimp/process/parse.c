/* Runs Assimp in the child, and receives its scene or its error in the load. */
#include "assimp/process/parse.h"

#include "assimp/process/child.h"
#include "text/words.h"

#include <assimp/config.h>

/* ---- In the child -------------------------------------------------------------------------- */

typedef struct parse_job {
    const pl_assimp_library *library;
    pl_assimp_model model;
} parse_job;

/* Empty if it is not stated. */
static struct aiString find_fact(const struct aiMetadata *facts, const char *key) {
    for (unsigned i = 0; facts && i < facts->mNumProperties; i++) {
        if (pl_span_is(pl_assimp_span(&facts->mKeys[i]), key) &&
            facts->mValues[i].mType == AI_AISTRING) {
            return *(const struct aiString *)facts->mValues[i].mData;
        }
    }
    return (struct aiString){0};
}

static void send_scene(pl_pipe *pipe, const struct aiScene *scene) {
    pl_assimp_copy copy = {.scene = *scene,
                           .generator = find_fact(scene->mMetaData, "SourceAsset_Generator"),
                           .copyright = find_fact(scene->mMetaData, "SourceAsset_Copyright")};
    pl_assimp_pass_scene(pipe, &copy);
}

/* It frees nothing, since the process ends next. */
static void parse_and_send(pl_pipe *pipe, const void *context) {
    const parse_job *job = context;
    pl_assimp_files files;
    pl_assimp_connect_files(&files, pipe, job->model);
    struct aiPropertyStore *properties = job->library->create_properties();
    /* Or a scene with no meshes gets a made-up one that pictures its nodes. */
    job->library->set_property(properties, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    const struct aiScene *scene =
        job->library->import(job->model.name, 0, &files.callbacks, properties);

    uint8_t message = scene && scene->mRootNode ? PL_MESSAGE_SCENE : PL_MESSAGE_ERROR;
    pl_pipe_send(pipe, &message, sizeof message);
    if (message == PL_MESSAGE_SCENE) {
        send_scene(pipe, scene);
    } else {
        struct aiString error =
            pl_assimp_string(scene ? "it finds no scene" : job->library->last_error());
        pl_assimp_pass_string(pipe, &error);
    }
}

/* ---- In the load --------------------------------------------------------------------------- */

static pl_span without_full_stop(const struct aiString *sentence) {
    pl_span text = pl_trim(pl_assimp_span(sentence));
    text.size -= text.size > 0 && text.start[text.size - 1] == '.';
    return text;
}

static bool receive_scene(pl_pipe *pipe, pl_finder *finder, const char *advice,
                          pl_assimp_copy *copy) {
    uint8_t message;
    while (pl_pipe_receive(pipe, &message, sizeof message)) {
        if (message == PL_MESSAGE_SCENE) {
            return pl_assimp_pass_scene(pipe, copy);
        }
        if (message == PL_MESSAGE_ERROR) {
            struct aiString error = {0};
            return pl_assimp_pass_string(pipe, &error) &&
                   pl_fail(pipe->load, PLINTH_ERROR_DATA, pl_whole_model(pipe->load),
                           "Assimp can't read it: %.*s; %s",
                           PL_SPAN_ARGS(without_full_stop(&error)), advice);
        }
        if (message > PL_MESSAGE_READ_FILE || !pl_assimp_serve_file(pipe, finder, message)) {
            return false;
        }
    }
    return false;
}

bool pl_assimp_parse(pl_load *load, pl_finder *finder, const pl_assimp_library *library,
                     pl_assimp_model model, pl_assimp_copy *copy) {
    pl_child child;
    if (!pl_start_child(load, &child, parse_and_send, &(parse_job){library, model})) {
        return false;
    }
    bool has_answered = receive_scene(&child.pipe, finder, model.advice, copy);
    return pl_end_child(&child) &&
           (has_answered || pl_fail(load, PLINTH_ERROR_DATA, pl_whole_model(load),
                                    "Assimp crashes on it: the file is damaged, or has something "
                                    "that Assimp can't read; %s",
                                    model.advice));
}
