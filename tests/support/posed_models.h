/* The glTF models that the OpenGL and Direct3D tests both draw, as JSON with ' in place of ". Each
 * has two triangles, with the top left and the bottom left corner of a picture of -1 to 1. */
#ifndef TESTS_SUPPORT_POSED_MODELS_H
#define TESTS_SUPPORT_POSED_MODELS_H

#define THREE_TIMES(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__

/* Accessors of three elements, as X(type, width, values...). */
#define POSED_ACCESSORS(X)                                                                         \
    X("VEC3", 3, -1, -1, 0, 0, -1, 0, -1, 0, 0)       /* 0: the lower triangle */                  \
    X("VEC3", 3, -1, 1, 0, -1, 0, 0, 0, 1, 0)         /* 1: the upper one */                       \
    X("VEC3", 3, THREE_TIMES(1, 0, 0))                /* 2 */                                      \
    X("VEC3", 3, 0, 0, 0, 1, 0, 0, 0, 0, 0)           /* 3: moves one vertex */                    \
    X("VEC2", 2, THREE_TIMES(0.25F, 0.5F))            /* 4 */                                      \
    X("VEC4", 4, THREE_TIMES(0.1F, 0.2F, 0.3F, 0.4F)) /* 5 */                                      \
    X("SCALAR", 1, 0, 1, 2)                           /* 6: times */                               \
    X("SCALAR", 1, 0, 1, 1)                           /* 7 */                                      \
    X("SCALAR", 1, 1, 0, 0)                           /* 8 */                                      \
    X("VEC4", 4, THREE_TIMES(0, 1, 2, 3))             /* 9 to 12: joints */                        \
    X("VEC4", 4, THREE_TIMES(4, 5, 6, 7))                                                          \
    X("VEC4", 4, THREE_TIMES(8, 9, 10, 11))                                                        \
    X("VEC4", 4, THREE_TIMES(12, 13, 14, 15))                                                      \
    X("VEC4", 4, THREE_TIMES(0.1F), THREE_TIMES(THREE_TIMES(0.1F))) /* 13 to 16: weights */        \
    X("VEC4", 4, THREE_TIMES(0.075F), THREE_TIMES(THREE_TIMES(0.075F)))                            \
    X("VEC4", 4, THREE_TIMES(0.05F), THREE_TIMES(THREE_TIMES(0.05F)))                              \
    X("VEC4", 4, THREE_TIMES(0.025F), THREE_TIMES(THREE_TIMES(0.025F)))

#define TWO_PARTS(attributes, more)                                                                \
    "'materials':[{},{}],'meshes':[{'primitives':["                                                \
    "{'material':0,'attributes':{'POSITION':1," attributes "}" more "},"                           \
    "{'material':1,'attributes':{'POSITION':0," attributes "}" more "}]}]"

/* Nodes 0 to 15 are the joints. The last has a weight of 1/40; node 7 has 3/28 of the first eight.
 */
#define SIXTEEN_INFLUENCES                                                                         \
    "'nodes':[{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{'mesh':0,'skin':0}],"               \
    "'skins':[{'joints':[0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15]}]," TWO_PARTS(                     \
        "'JOINTS_0':9,'JOINTS_1':10,'JOINTS_2':11,'JOINTS_3':12,"                                  \
        "'WEIGHTS_0':13,'WEIGHTS_1':14,'WEIGHTS_2':15,'WEIGHTS_3':16",                             \
        ",'targets':[{'POSITION':2}]")

/* Target 0 adds the uv and the colour to themselves, and moves all vertices 1 to the right. Target
 * 1 moves only the lower triangle's right corner, and one of the upper's. */
#define MORPHED_SURFACE                                                                            \
    "'nodes':[{'mesh':0}]," TWO_PARTS(                                                             \
        "'TEXCOORD_0':4,'COLOR_0':5",                                                              \
        ",'targets':[{'POSITION':2,'TEXCOORD_0':4,'COLOR_0':5},{'POSITION':3}]")

/* The lower triangle is hidden at rest. By 1 second, the clip has shown it and hidden the other,
 * taken material 0's roughness from 0.5 to 1, and moved its map by (0.25, 0.5). The one variant
 * gives the lower triangle material 1. The image is the one pixel (0.2, 0.4, 0.8). */
#define ANIMATED_MATERIALS                                                                                                                                            \
    "'extensionsUsed':['KHR_animation_pointer','KHR_node_visibility','KHR_texture_transform',"                                                                        \
    "'KHR_materials_variants','KHR_materials_clearcoat','KHR_materials_unlit'],"                                                                                      \
    "'extensions':{'KHR_materials_variants':{'variants':[{'name':'dull'}]}},"                                                                                         \
    "'nodes':[{'mesh':0},{'mesh':1,'extensions':{'KHR_node_visibility':{'visible':false}}}],"                                                                         \
    "'meshes':[{'primitives':[{'material':0,'attributes':{'POSITION':1,'TEXCOORD_0':4}}]},"                                                                           \
    "{'primitives':[{'material':0,'attributes':{'POSITION':0,'TEXCOORD_0':4},'extensions':"                                                                           \
    "{'KHR_materials_variants':{'mappings':[{'material':1,'variants':[0]}]}}}]}],"                                                                                    \
    "'images':[{'uri':'data:image/png;base64,"                                                                                                                        \
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADE"                                                                                                              \
    "lEQVR4nGMwTjsDAAI1AWaKkkQyAAAAAElFTkSuQmCC'}],'textures':[{'source':0}],"                                                                                        \
    "'materials':[{'pbrMetallicRoughness':{'roughnessFactor':0.5},'doubleSided':true,"                                                                                \
    "'extensions':{'KHR_materials_clearcoat':{'clearcoatRoughnessTexture':{'index':0,"                                                                                \
    "'extensions':{'KHR_texture_transform':{'scale':[2,3]}}},"                                                                                                        \
    "'clearcoatNormalTexture':{'index':0,'texCoord':1,'scale':0.75}}}},"                                                                                              \
    "{'pbrMetallicRoughness':{'roughnessFactor':0.25},'extensions':{'KHR_materials_unlit':{}}}],"                                                                     \
    "'animations':[{'samplers':[{'input':6,'output':7,'interpolation':'STEP'},"                                                                                       \
    "{'input':6,'output':8,'interpolation':'STEP'},{'input':6,'output':4}],'channels':[" POINTER("0", "/nodes/1/extensions/KHR_node_visibility/visible") "," POINTER( \
        "1",                                                                                                                                                          \
        "/nodes/0/extensions/"                                                                                                                                        \
        "KHR_node_visibility/"                                                                                                                                        \
        "visible") "," POINTER("0",                                                                                                                                   \
                               "/m"                                                                                                                                   \
                               "at"                                                                                                                                   \
                               "er"                                                                                                                                   \
                               "ia"                                                                                                                                   \
                               "ls"                                                                                                                                   \
                               "/0"                                                                                                                                   \
                               "/p"                                                                                                                                   \
                               "br"                                                                                                                                   \
                               "Me"                                                                                                                                   \
                               "ta"                                                                                                                                   \
                               "ll"                                                                                                                                   \
                               "ic"                                                                                                                                   \
                               "Ro"                                                                                                                                   \
                               "ug"                                                                                                                                   \
                               "hn"                                                                                                                                   \
                               "es"                                                                                                                                   \
                               "s/"                                                                                                                                   \
                               "ro"                                                                                                                                   \
                               "ug"                                                                                                                                   \
                               "hn"                                                                                                                                   \
                               "es"                                                                                                                                   \
                               "sF"                                                                                                                                   \
                               "ac"                                                                                                                                   \
                               "to"                                                                                                                                   \
                               "r") "," POINTER("2",                                                                                                                  \
                                                "/materials/0/extensions/KHR_materials_clearcoat/"                                                                    \
                                                "clearcoatRoughnessTexture"                                                                                           \
                                                "/extensions/KHR_texture_transform/offset") "]}]"

#define POINTER(sampler, path)                                                                     \
    "{'sampler':" sampler ",'target':{'path':'pointer','extensions':{'KHR_animation_pointer':"     \
    "{'pointer':'" path "'}}}}"

#endif
