// Fails if the WGSL in a file is not valid.
import { readFileSync } from 'node:fs';
import { argv } from 'node:process';
import { parseWgsl, validate } from 'naga-wasm';

validate(parseWgsl(readFileSync(argv[2], 'utf8')));
