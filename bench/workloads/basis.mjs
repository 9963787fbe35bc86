// Writes the Basis texture that a file's name describes, such as uastc-glass.ktx2.
import { writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import process from 'node:process';

import { paint } from '../../tests/basis/pictures.mjs';
import { encode, loadEncoder } from '../../tests/basis/reference.mjs';

const [codec, kind] = basename(process.argv[2], '.ktx2').split('-');
const settings = { uastc: codec === 'uastc', srgb: true, mipmaps: true };
writeFileSync(process.argv[2], encode(await loadEncoder(), [paint(kind, 1024, 1024)], settings));
