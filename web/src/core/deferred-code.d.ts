/** The deferred part of the core, as base64. native/split.mjs writes the script. */
declare const code: string;
export default code;
