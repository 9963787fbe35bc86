/* The reader of USD: text, crate, and with files/archive/ the .usdz package. */
#ifndef PL_FORMATS_USD_USD_H
#define PL_FORMATS_USD_USD_H

#include "formats/reader.h"

extern const plinth_reader pl_usd_reader;

#endif
