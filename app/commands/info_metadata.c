/* The scene's JSON text goes into the report as JSON, not as a string. */
#include "commands/info_metadata.h"

#include <string.h>

static void write_text(pl_json_writer *json, const char *key, const char *text) {
    if (text) {
        pl_json_put_verbatim(json, key, text, strlen(text));
    }
}

void write_metadata_json(pl_json_writer *json, const char *extras, const char *extensions) {
    write_text(json, "extras", extras);
    write_text(json, "extensions", extensions);
}

void write_asset_json(pl_json_writer *json, const plinth_scene *scene) {
    const plinth_asset *asset = scene->asset;
    pl_json_begin_object(json, "asset");
    if (asset->copyright) {
        pl_json_put_string(json, "copyright", asset->copyright);
    }
    if (asset->generator) {
        pl_json_put_string(json, "generator", asset->generator);
    }
    write_metadata_json(json, asset->extras, asset->extensions);
    pl_json_end_object(json);
    write_metadata_json(json, scene->extras, asset->file_extensions);
}
