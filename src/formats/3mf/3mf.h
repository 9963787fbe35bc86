/* Reads 3MF, from a package that is mounted as the folder of the load's archive. */
#ifndef PL_FORMATS_3MF_3MF_H
#define PL_FORMATS_3MF_3MF_H

#include "formats/reader.h"

extern const plinth_reader pl_3mf_reader;

#endif
