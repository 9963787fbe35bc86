// Pictures to encode, the same on every run, and how near two are.

export function randomFrom(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** Smooth noise from about -1 to 1, with detail at every scale, as photographs have. */
function noise(seed) {
  const random = randomFrom(seed);
  const waves = Array.from({ length: 24 }, (_, i) => {
    const [rate, angle] = [0.03 * 1.2 ** i, 7 * random()];
    return [rate * Math.cos(angle), rate * Math.sin(angle), 7 * random(), 0.35 * 0.88 ** i];
  });
  return (x, y) => waves.reduce((sum, [u, v, phase, size]) => sum + size * Math.sin(u * x + v * y + phase), 0);
}

const KINDS = {
  /** Shaded patches with sharp edges, which run into black and white. */
  photograph: ([light, warmth, tint, edge]) => {
    const [base, side] = [128 + 130 * light, Math.sign(edge)];
    return [base + 50 * warmth + 25 * side, base + 30 * tint, base - 50 * warmth - 15 * side, 255];
  },
  normals: ([x, y]) => [...[x, y, 1].map((value) => 127.5 + (127.5 * value) / Math.hypot(x, y, 1)), 255],
  glass: (fields) => [...KINDS.photograph(fields).slice(0, 3), 150 + 160 * fields[4]],
  leaves: (fields) => [...KINDS.photograph(fields).slice(0, 3), fields[4] > 0 ? 255 : 0],
  grey: ([light]) => [...Array(3).fill(128 + 130 * light), 255],
  smoke: ([light, alpha]) => [...Array(3).fill(128 + 130 * light), 128 + 110 * alpha],
};

export function paint(kind, width, height, seed = 1) {
  const fields = [0, 1, 2, 3, 4].map((i) => noise(1000 * seed + 77 * i));
  const pixels = new Uint8ClampedArray(4 * width * height);
  for (let i = 0; i < width * height; i++) {
    pixels.set(KINDS[kind](fields.map((field) => field(i % width, Math.floor(i / width)))), 4 * i);
  }
  return { width, height, pixels: new Uint8Array(pixels.buffer) };
}

export function psnr(got, wanted, channels) {
  let sum = 0;
  for (let at = 0; at < got.length; at += 4) {
    for (const channel of channels) {
      sum += (got[at + channel] - wanted[at + channel]) ** 2;
    }
  }
  return Math.min(10 * Math.log10((255 ** 2 * channels.length * got.length) / 4 / sum), 99);
}
