/* What a write saved. */
#ifndef PL_WRITE_GLTF_SIZES_H
#define PL_WRITE_GLTF_SIZES_H

#include "write/gltf/container.h"

/* Calls the options' `report`, if there is one. `size` is what pl_finish_document gave. */
bool pl_report_sizes(pl_writer *writer, const pl_destination *destination, uint64_t size);

#endif
