/* Integrates the lobes of shaders/microfacets.glsl over the hemisphere. The normal is +Z, and the
 * eye lies in the XZ plane, so half of the hemisphere will do. */
#include "albedo.h"

#include "base/math/half.h"
#include "base/math/vector.h"

#define SAMPLE_COUNT 64

/* Points that cover the unit square evenly: `along`, and an angle of up to half a turn. */
typedef struct sample {
    float along, cosine, sine;
} sample;

/* Draws the facets that the eye sees from a spherical cap, after Dupuy and Benyoub (2023). What is
 * left of GGX is then the share of them that the light sees too. */
static void integrate_ggx(const sample *samples, float alpha, float eye_z, float shares[2]) {
    float eye_x = sqrtf(1 - eye_z * eye_z);
    float stretched = sqrtf(alpha * alpha * eye_x * eye_x + eye_z * eye_z);
    float cap_x = alpha * eye_x / stretched, cap_z = eye_z / stretched;
    for (const sample *at = samples; at < samples + SAMPLE_COUNT; at++) {
        float height = (1 - at->along) * (1 + cap_z) - cap_z;
        float ring = sqrtf(PL_MAX(1 - height * height, 0));
        float x = alpha * (ring * at->cosine + cap_x), y = alpha * ring * at->sine;
        float z = height + cap_z, length = sqrtf(x * x + y * y + z * z);
        float eye_half = (eye_x * x + eye_z * z) / length;
        float light_z = PL_MAX(2 * eye_half * z / length - eye_z, 0);
        float light_stretched = sqrtf(alpha * alpha * (1 - light_z * light_z) + light_z * light_z);
        float seen =
            light_z * (eye_z + stretched) / (light_z * stretched + eye_z * light_stretched);
        float rest = 1 - eye_half, grazing = rest * rest * rest * rest * rest;
        shares[0] += seen * (1 - grazing) / SAMPLE_COUNT;
        shares[1] += seen * grazing / SAMPLE_COUNT;
    }
}

/* Sheen's fibres stand up, so most samples go to the halfway directions near the horizon. */
static float halfway_z(const sample *at) {
    return at->along * at->along;
}

static float integrate_sheen(const sample *samples, const float *fibres, float eye_z) {
    float eye_x = sqrtf(1 - eye_z * eye_z), sum = 0;
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        float z = halfway_z(&samples[i]);
        float eye_half = eye_x * sqrtf(1 - z * z) * samples[i].cosine + eye_z * z;
        float light_z = PL_MAX(2 * eye_half * z - eye_z, 0);
        float visible = 1 / (light_z + eye_z - light_z * eye_z);
        sum += fibres[i] * visible * light_z * eye_half * 2 * samples[i].along / SAMPLE_COUNT;
    }
    return PL_MIN(sum, 1);
}

void pl_gpu_integrate_albedo(uint16_t *texels) {
    sample samples[SAMPLE_COUNT];
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        double turns = (i + 0.5) * 0.6180339887, angle = PL_PI * (turns - (int)turns);
        samples[i] =
            (sample){((float)i + 0.5F) / SAMPLE_COUNT, (float)cos(angle), (float)sin(angle)};
    }
    for (int row = 0; row < PL_GPU_ALBEDO_SIDE; row++) {
        float roughness = PL_MAX((float)row / (PL_GPU_ALBEDO_SIDE - 1), 0.03F);
        float alpha = roughness * roughness, fibres[SAMPLE_COUNT];
        for (size_t i = 0; i < SAMPLE_COUNT; i++) {
            float z = halfway_z(&samples[i]);
            fibres[i] = (2 + 1 / alpha) * (float)pow(1 - z * z, 0.5 / alpha);
        }
        for (int column = 0; column < PL_GPU_ALBEDO_SIDE; column++) {
            float eye_z = PL_MAX((float)column / (PL_GPU_ALBEDO_SIDE - 1), 0.005F);
            float values[4] = {0, 0, integrate_sheen(samples, fibres, eye_z), 1};
            integrate_ggx(samples, alpha, eye_z, values);
            for (size_t i = 0; i < 4; i++) {
                *texels++ = pl_half_from_float(values[i]);
            }
        }
    }
}
