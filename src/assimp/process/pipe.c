#include "assimp/process/pipe.h"

#include "base/system/system.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>

#define MILLISECONDS_BETWEEN_REPORTS 20

/* The child just blocks. The load never does, so that it can be cancelled or give up. */
static int flags_for(const pl_pipe *pipe) {
    return pipe->load ? MSG_DONTWAIT : 0;
}

/* After a call that moved no bytes and returned `result`. */
static bool wait_to_retry(pl_pipe *pipe, ssize_t result, short events) {
    if (result == 0 || (errno != EAGAIN && errno != EINTR)) {
        return false;
    }
    struct pollfd socket = {.fd = pipe->socket, .events = events};
    if (!pipe->load || poll(&socket, 1, MILLISECONDS_BETWEEN_REPORTS) > 0) {
        return true;
    }
    pipe->waited += MILLISECONDS_BETWEEN_REPORTS / 1000.0;
    return pl_progress(pipe->load, 0, 1) && pipe->waited < pipe->patience;
}

static bool send_now(pl_pipe *pipe, const char *bytes, size_t size) {
    while (size > 0) {
        ssize_t sent = send(pipe->socket, bytes, PL_MIN(size, PL_LARGEST_READ),
                            flags_for(pipe) | MSG_NOSIGNAL);
        if (sent > 0) {
            bytes += sent;
            size -= (size_t)sent;
        } else if (!wait_to_retry(pipe, sent, POLLOUT)) {
            return false;
        }
    }
    return true;
}

bool pl_pipe_flush(pl_pipe *pipe) {
    size_t size = pipe->unsent;
    pipe->unsent = 0;
    return send_now(pipe, pipe->outgoing, size);
}

bool pl_pipe_send(pl_pipe *pipe, const void *bytes, size_t size) {
    if (size > sizeof pipe->outgoing - pipe->unsent) {
        return pl_pipe_flush(pipe) && send_now(pipe, bytes, size);
    }
    memcpy(pipe->outgoing + pipe->unsent, bytes, size);
    pipe->unsent += size;
    return true;
}

static bool refill(pl_pipe *pipe) {
    bool going = pl_pipe_flush(pipe);
    while (going) {
        ssize_t got = recv(pipe->socket, pipe->incoming, sizeof pipe->incoming, flags_for(pipe));
        if (got > 0) {
            pipe->unread = (pl_span){pipe->incoming, (size_t)got};
            return !pipe->load || pl_progress(pipe->load, 0, 1);
        }
        going = wait_to_retry(pipe, got, POLLIN);
    }
    return false;
}

bool pl_pipe_receive(pl_pipe *pipe, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        if (pipe->unread.size == 0 && !refill(pipe)) {
            return false;
        }
        size_t part = PL_MIN(size - done, pipe->unread.size);
        memcpy((char *)bytes + done, pipe->unread.start, part);
        pipe->unread = (pl_span){pipe->unread.start + part, pipe->unread.size - part};
        done += part;
    }
    return true;
}
