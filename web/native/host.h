/* What passes between WebAssembly and the scripts that run it. web/src/core/ and web/src/runtime/
 * have the other side. */
#ifndef PL_WEB_HOST_H
#define PL_WEB_HOST_H

#define FROM_HOST(name) __attribute__((import_module("host"), import_name(#name)))
#define FOR_HOST(name) __attribute__((export_name(#name)))

#endif
