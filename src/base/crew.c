#include "base/crew.h"

#include "base/memory.h"

typedef struct pl_crew {
    pl_lock lock; /* for the offers and their `joined` */
    pl_offer *offers;
    atomic_bool is_dismissed;
    pl_event news;      /* for the helpers: an offer, or their dismissal */
    pl_event job_ended; /* for the load's own thread */

    uint32_t size, wanted;
    pl_thread helpers[];
} pl_crew;

/* Steps follow each other closely, and a thread that has gone to sleep is slow to wake. */
static void await(pl_event *event, uint32_t seen, uint32_t *attempts) {
    while (atomic_load(&event->count) == seen) {
        if (!pl_spin(attempts)) {
            pl_event_wait(event, seen);
        }
    }
}

static pl_offer *join_an_offer(pl_crew *crew, uint32_t *index) {
    pl_lock_take(&crew->lock);
    pl_offer *offer = crew->offers;
    while (offer && offer->joined == offer->wanted) {
        offer = offer->next;
    }
    if (offer) {
        *index = ++offer->joined;
        atomic_fetch_add(&offer->working, 1);
    }
    pl_lock_give(&crew->lock);
    return offer;
}

static void help(void *context, uint32_t helper) {
    (void)helper;
    pl_crew *crew = context;
    for (uint32_t attempts = 0;;) {
        uint32_t seen = atomic_load(&crew->news.count);
        uint32_t index = 0;
        pl_offer *offer = join_an_offer(crew, &index);
        if (offer) {
            offer->job(offer->context, index);
            atomic_fetch_sub(&offer->working, 1);
            pl_event_raise(&crew->job_ended);
            attempts = 0;
        } else if (atomic_load(&crew->is_dismissed)) {
            return;
        } else {
            await(&crew->news, seen, &attempts);
        }
    }
}

static pl_crew *new_crew(pl_load *load, uint32_t most_helpers) {
    pl_crew *crew = pl_allocate_zeroed(load, 1, sizeof *crew + most_helpers * sizeof(pl_thread));
    if (crew) {
        pl_event_begin(&crew->news);
        pl_event_begin(&crew->job_ended);
    }
    return crew;
}

void pl_make_offer(pl_load *load, pl_offer *offer) {
    uint32_t most_helpers = pl_thread_count(load) - 1;
    load->crew = load->crew ? load->crew : new_crew(load, most_helpers);
    pl_crew *crew = load->crew;
    if (!crew) {
        return;
    }
    pl_lock_take(&crew->lock);
    pl_offer **last = &crew->offers;
    while (*last) {
        last = &(*last)->next;
    }
    *last = offer;
    pl_lock_give(&crew->lock);
    pl_event_raise(&crew->news);

    crew->wanted += offer->wanted;
    for (; crew->size < PL_MIN(crew->wanted, most_helpers); crew->size++) {
        crew->helpers[crew->size] = (pl_thread){.job = help, .context = crew};
        if (!pl_thread_start(&crew->helpers[crew->size], PL_JOB_STACK_SIZE)) {
            return;
        }
    }
}

void pl_close_offer(pl_load *load, pl_offer *offer) {
    pl_crew *crew = load->crew;
    if (!crew) {
        return;
    }
    pl_lock_take(&crew->lock);
    for (pl_offer **link = &crew->offers; *link; link = &(*link)->next) {
        if (*link == offer) {
            *link = offer->next;
            crew->wanted -= offer->wanted;
            break;
        }
    }
    pl_lock_give(&crew->lock);
    for (uint32_t attempts = 0;;) {
        uint32_t seen = atomic_load(&crew->job_ended.count);
        if (atomic_load(&offer->working) == 0) {
            return;
        }
        await(&crew->job_ended, seen, &attempts);
    }
}

void pl_dismiss_crew(pl_load *load) {
    pl_crew *crew = load->crew;
    if (!PL_HAS_THREADS || !crew) {
        return;
    }
    atomic_store(&crew->is_dismissed, true);
    pl_event_raise(&crew->news);
    for (uint32_t i = 0; i < crew->size; i++) {
        pl_thread_join(&crew->helpers[i]);
    }
    pl_event_end(&crew->news);
    pl_event_end(&crew->job_ended);
    pl_release(load, crew);
    load->crew = NULL;
}
