/* For clang, Wine 8's header defines functions that clang has built in. For MSVC it declares them.
 */
#ifdef _M_IX86 /* where it defines these for both */
#define _InterlockedAnd64 wine_and
#define _InterlockedOr64 wine_or
#define _InterlockedXor64 wine_xor
#define _InterlockedExchangeAdd64 wine_exchange_add
#define _InterlockedIncrement64 wine_increment
#define _InterlockedDecrement64 wine_decrement
#endif
#pragma push_macro("__clang__")
#undef __clang__
#include_next <winnt.h>
#pragma pop_macro("__clang__")
