/* Wine's header, made as complete and as strict as Microsoft's. */
#pragma once
#include_next <math.h>

#define HUGE_VALF INFINITY
#undef M_PI
/* In some versions of the Windows SDK this is no constant, so it can't initialize a static. */
#undef NAN
static const volatile float not_a_number = __builtin_nanf("");
#define NAN (+not_a_number)
