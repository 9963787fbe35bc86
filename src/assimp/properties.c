/* Assimp has functions for this, but they trust a material's bytes, and these came from the child.
 */
#include "assimp/properties.h"

#include "assimp/process/transfer.h"

#include <float.h>
#include <math.h>

static const struct aiMaterialProperty *
find_property(const struct aiMaterial *from, const char *key, unsigned type, unsigned index) {
    for (unsigned i = 0; i < from->mNumProperties; i++) {
        const struct aiMaterialProperty *property = from->mProperties[i];
        if (property->mSemantic == type && property->mIndex == index &&
            pl_span_equals(pl_assimp_span(&property->mKey), pl_span_of(key))) {
            return property;
        }
    }
    return NULL;
}

/* NAN if there is none. A buffer has no type of its own, and is taken to hold `wanted`. */
static double number_at(const struct aiMaterialProperty *property, size_t index,
                        enum aiPropertyTypeInfo wanted) {
    if (!property) {
        return NAN;
    }
    unsigned type = property->mType == aiPTI_Buffer ? wanted : property->mType;
    if (type == aiPTI_Integer && property->mDataLength == 1 && index == 0) {
        return property->mData[0]; /* a bool */
    }
    union {
        float single;
        double twice;
        int32_t whole;
    } number;
    size_t size = type == aiPTI_Double ? sizeof number.twice : sizeof number.single;
    if (type == aiPTI_String || property->mDataLength / size <= index) {
        return NAN;
    }
    memcpy(&number, property->mData + index * size, size);
    return type == aiPTI_Double    ? number.twice
           : type == aiPTI_Integer ? (double)number.whole
                                   : (double)number.single;
}

bool pl_assimp_floats(const struct aiMaterial *from, float *values, unsigned count, const char *key,
                      unsigned type, unsigned index) {
    const struct aiMaterialProperty *property = find_property(from, key, type, index);
    float stated[5];
    for (unsigned i = 0; i < count; i++) {
        double number = number_at(property, i, aiPTI_Float);
        if (!(fabs(number) <= FLT_MAX)) {
            return false;
        }
        stated[i] = (float)number;
    }
    memcpy(values, stated, count * sizeof(float));
    return true;
}

int pl_assimp_integer(const struct aiMaterial *from, int fallback, const char *key, unsigned type,
                      unsigned index) {
    double number = number_at(find_property(from, key, type, index), 0, aiPTI_Integer);
    return fabs(number) <= INT32_MAX ? (int)number : fallback;
}

/* Its length takes four bytes, and a NUL follows it. */
pl_span pl_assimp_text_of(const struct aiMaterialProperty *property) {
    const size_t start = sizeof(uint32_t);
    if (!property || property->mType != aiPTI_String || property->mDataLength <= start) {
        return pl_span_of("");
    }
    const char *text = property->mData + start;
    return (pl_span){text, strnlen(text, property->mDataLength - start)};
}

pl_span pl_assimp_text(const struct aiMaterial *from, const char *key, unsigned type,
                       unsigned index) {
    return pl_assimp_text_of(find_property(from, key, type, index));
}
