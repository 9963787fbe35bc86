// The colours of a thin film, as in KHR_materials_iridescence, after Belcour and Barla (2017). Light
// that bounces inside the film m times lags by m path differences, and interferes with the rest.

// What the eye's three kinds of cone see of a wave with this lag, in nanometres: the Fourier
// transform of Gaussians that are fitted to the CIE curves. The result is linear sRGB.
vec3 interference(float lag, vec3 shift) {
    float phase = 2.0 * pi * lag * 1e-3;
    const vec4 area = vec4(5.4856e-13, 4.4201e-13, 5.2481e-13, 9.7470e-14) / 1.0685e-7;
    const vec4 centre = vec4(1.6810, 1.7953, 2.2084, 2.2399);
    const vec4 variance = vec4(4.3278e-3, 9.3046e-3, 6.6121e-3, 4.5282e-3);
    vec4 lobes = area * sqrt(2e12 * pi * variance) * cos(centre * phase + shift.xyzx) *
                 exp(-variance * phase * phase);
    vec3 xyz = lobes.xyz + vec3(lobes.w, 0.0, 0.0);
    return vec3(dot(xyz, vec3(3.2404542, -1.5371385, -0.4985314)),
                dot(xyz, vec3(-0.9692660, 1.8760108, 0.0415560)),
                dot(xyz, vec3(0.0556434, -0.2040259, 1.0572252)));
}

// The reflectance of a film over a base whose own is `f0`.
vec3 film_reflectance(vec3 f0, float film_ior, float thickness, float cosine) {
    float ior = mix(1.0, film_ior, smoothstep(0.0, 0.03, thickness));
    float inner_cosine = sqrt(max(1.0 - (1.0 - cosine * cosine) / (ior * ior), 0.0));
    float top = mix(reflectance_between(ior, 1.0), 1.0, grazing(cosine));

    vec3 root = sqrt(clamp(f0, 0.0, 0.9999));
    vec3 base_ior = (1.0 + root) / (1.0 - root);
    vec3 contrast = (base_ior - ior) / (base_ior + ior);
    vec3 bottom = fresnel(contrast * contrast, vec3(1.0), inner_cosine);

    // A wave flips where it is reflected by a denser medium.
    vec3 shift = pi * (2.0 - step(vec3(ior), base_ior));
    float lag = 2.0 * ior * thickness * inner_cosine;
    vec3 round_trip = clamp(top * bottom, 1e-5, 0.9999);
    vec3 from_inside = (1.0 - top) * (1.0 - top) * bottom / (1.0 - round_trip);

    vec3 strength = 2.0 * (from_inside - (1.0 - top)) * sqrt(round_trip);
    vec3 waves = strength * (interference(lag, shift) +
                             sqrt(round_trip) * interference(2.0 * lag, 2.0 * shift));
    return clamp(top + from_inside + waves, 0.0, 1.0);
}

// The F0 with which Schlick's term gives the film's reflectance at this angle.
vec3 under_film(vec3 f0, float thickness, float cosine) {
    vec3 film = film_reflectance(f0, material.iridescence_ior.x, thickness, cosine);
    float rim = min(grazing(cosine), 0.9999);
    return clamp((film - rim) / (1.0 - rim), 0.0, 1.0);
}
