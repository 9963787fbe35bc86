/* For clang, Wine 8's header defines functions that clang has built in. For MSVC it declares them.
 */
#pragma push_macro("__clang__")
#undef __clang__
#include_next <winnt.h>
#pragma pop_macro("__clang__")
