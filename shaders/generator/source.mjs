// Reads the GLSL sources, with their includes and the declarations that follow from the material table.
import { readFileSync } from 'node:fs';
import { URL } from 'node:url';

export function read(path) {
  return readFileSync(new URL(`../${path}`, import.meta.url), 'utf8');
}

const table = read('../src/scene/material_table.c');
const namesIn = (pattern) => Array.from(table.matchAll(pattern), ([, name]) => name);

/** The names of a material's values and of its slots, in the table's order. */
export const VALUES = namesIn(/\{FIELD\((\w+)\)/g);
export const SLOTS = namesIn(/\[PLINTH_SLOT_\w+\] = \{"(\w+)"/g);

function declareMaterial() {
  const members = [...VALUES.map((name) => `vec4 ${name};`), ...SLOTS.map((name) => `Map ${name}_map;`)];
  const maps = SLOTS.map((name) => name.toUpperCase()).map(
    (name, slot) => `bool HAS_${name}_MAP; int ${name}_UV_SET; TEXTURE(${name}_MAP, 1, ${32 + slot});`,
  );
  return `layout(std140, binding = 1) uniform Material {\n${members.join('\n')}\n} material;\n${maps.join('\n')}\n`;
}

/** A file in shaders/, with each #include replaced by its text. */
export function expand(path) {
  const text = path === 'material_table.glsl' ? declareMaterial() : read(path);
  return text.replace(/^#include "(.*)"\n/gm, (_, included) => expand(included));
}
