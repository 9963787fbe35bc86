/* Geomview's Object File Format, in text and binary. */
#ifndef PL_FORMATS_OFF_OFF_H
#define PL_FORMATS_OFF_OFF_H

#include "formats/reader.h"

extern const plinth_reader pl_off_reader;

bool pl_off_read(pl_builder *builder, const pl_file *file);

#endif
