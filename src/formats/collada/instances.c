/* Follows an instance through its controllers to its geometry. */
#include "formats/collada/instances.h"

/* A real chain has a skin and a morph at most; a longer one may be a loop. */
#define LONGEST_CHAIN 8

/* Sought once. A controller that is referred to has it as its `user`, or itself if it has none. */
static pl_xml_element *deformer_of(const pl_dae *dae, pl_span url) {
    pl_xml_element *controller = pl_dae_find(dae, "controller", url);
    if (controller && !controller->user) {
        pl_xml_element *found = pl_xml_child(controller, "skin");
        found = found ? found : pl_xml_child(controller, "morph");
        controller->user = found ? found : controller;
    }
    return controller && controller->user != controller ? controller->user : NULL;
}

bool pl_dae_find_loose_morphs(pl_dae *dae) {
    const pl_xml_element *root = dae->xml.root;
    for (const pl_xml_element *at = pl_xml_child(root, "library_controllers") ? root : NULL; at;
         at = pl_dae_next_within(root, at)) {
        if (pl_dae_is(at, "instance_controller") || pl_dae_is(at, "skin")) {
            deformer_of(dae, pl_dae_attribute(at, pl_dae_is(at, "skin") ? "source" : "url"));
        }
    }
    PL_DAE_EACH(controller, dae, "library_controllers", "controller") {
        pl_xml_element *morph = controller->user ? NULL : pl_xml_child(controller, "morph");
        pl_dae_geometry *base =
            morph ? pl_dae_geometry_of(
                        dae, pl_dae_find(dae, "geometry", pl_dae_attribute(morph, "source")))
                  : NULL;
        if (base && !base->loose_morph) {
            base->loose_morph = morph;
        }
    }
    return !pl_failed(dae->load);
}

bool pl_dae_read_instance(pl_dae *dae, pl_xml_element *element, pl_dae_instance *instance) {
    *instance = (pl_dae_instance){.element = element};
    const pl_xml_element *from = element;
    const char *attribute = "url";
    for (size_t i = 0; i < LONGEST_CHAIN; i++, attribute = "source") {
        pl_span url = pl_dae_attribute(from, attribute);
        bool is_geometry =
            !pl_dae_is(from, "instance_controller") && pl_dae_find(dae, "geometry", url);
        const pl_xml_element *deformer = is_geometry ? NULL : deformer_of(dae, url);
        if (!deformer) {
            break;
        }
        const pl_xml_element **place =
            pl_dae_is(deformer, "skin") ? &instance->skin : &instance->morph;
        if (*place) {
            PL_DAE_WARN(dae, "unsupported-content", deformer,
                        "a mesh has a second <%s>, which is left out", deformer->name);
        } else {
            *place = deformer;
        }
        from = deformer;
    }
    instance->geometry = pl_dae_geometry_of(dae, pl_dae_follow(dae, from, attribute, "geometry"));
    if (!instance->geometry) {
        return false;
    }
    instance->morph = instance->morph ? instance->morph : instance->geometry->loose_morph;
    instance->geometry->is_deformed |= instance->skin || instance->morph;
    return true;
}
