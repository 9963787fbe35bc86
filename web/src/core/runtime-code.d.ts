/** runtime.wasm, as base64. native/wrap-runtime.mjs writes the script. */
declare const code: string;
export default code;
