/* Touches and frees more huge pages than any load needs. A virtual machine hands idle memory back
 * to its host, and without this a sample would also time getting it back. */
#include "fresh_pages.h"

int main(void) {
    fill_fresh_pages((size_t)512 << 20);
    return 0;
}
