#include "base/prefault.h"

#include "base/jobs.h"
#include "base/memory.h"

static void ask_for_pages(void *context, uint32_t index) {
    (void)index;
    pl_prefault *prefault = context;
    for (size_t at = 0; at + PL_HUGE_PAGE < prefault->size && !atomic_load(&prefault->is_stopped);
         at += PL_HUGE_PAGE) {
        pl_note_filled(prefault->block, at, at + PL_HUGE_PAGE);
    }
}

void pl_start_prefault(pl_load *load, pl_prefault *prefault, void *block, size_t size) {
    const plinth_options *options = &load->options;
    *prefault = (pl_prefault){.block = block, .size = size};
    if (PL_HAS_HUGE_PAGES && block && size > 2 * PL_HUGE_PAGE && !options->run_jobs &&
        !options->allocate && !options->no_huge_pages && pl_worker_count(load, 2, 1) > 1) {
        prefault->offer = (pl_offer){.job = ask_for_pages, .context = prefault, .wanted = 1};
        pl_make_offer(load, &prefault->offer);
    }
}

void pl_stop_prefault(pl_load *load, pl_prefault *prefault) {
    if (prefault->offer.wanted > 0) {
        atomic_store(&prefault->is_stopped, true);
        pl_close_offer(load, &prefault->offer);
        prefault->offer.wanted = 0;
    }
}
