/* Collects the JSON writer's text in the load's memory. */
#include "scene/extras.h"

static void append_text(void *user, const char *bytes, size_t size) {
    pl_extras *extras = user;
    if (size > 0 && PL_RESERVE(extras->load, &extras->text, size)) {
        memcpy(extras->text.items + extras->text.count, bytes, size);
        extras->text.count += size;
    }
}

void pl_begin_extras(pl_extras *extras, pl_load *load) {
    *extras = (pl_extras){.load = load, .json = {.sink = append_text, .user = extras}};
    pl_json_begin_object(&extras->json, NULL);
}

bool pl_end_extras(pl_extras *extras, const char **text) {
    *text = NULL;
    if (extras->json.after_value) {
        pl_json_end_object(&extras->json);
        pl_json_finish(&extras->json);
        *text = pl_scene_string(extras->load, (pl_span){extras->text.items, extras->text.count});
    }
    pl_release(extras->load, extras->text.items);
    return !pl_failed(extras->load);
}

bool pl_set_credits(pl_load *load, plinth_asset *asset, const pl_span credits[PL_CREDIT_COUNT]) {
    static const char *const keys[PL_CREDIT_COUNT] = {"title",    "subject",  "author",
                                                      "keywords", "revision", "comment"};
    pl_extras extras;
    pl_begin_extras(&extras, load);
    for (size_t i = 0; i < PL_CREDIT_COUNT; i++) {
        const char *text = credits[i].size > 0 ? pl_scratch_string(load, credits[i]) : NULL;
        if (text) {
            pl_json_put_string(&extras.json, keys[i], text);
        }
    }
    return pl_end_extras(&extras, &asset->extras);
}
