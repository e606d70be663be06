// Streams. Queued work runs as late as CUDA allows: only when the host waits for that very stream. So whatever relies
// on a wait that is missing finds the work undone. The default stream is refused.
#include <deque>
#include <set>

#include "standin.h"

long standinWaits;

struct Stream {
    struct Work {
        const char *call;
        std::function<int()> run;
    };

    int card;
    std::deque<Work> queue;
};

namespace {
std::set<Stream *> streams;
}

bool isStream(Stream *stream) { return streams.count(stream) && stream->card == currentCard(); }

bool isCardIdle() {
    for (Stream *stream : streams) {
        if (stream->card == currentCard() && !stream->queue.empty()) return false;
    }
    return true;
}

int enqueue(Stream *stream, const char *call, std::function<int()> work) {
    if (!isStream(stream)) return refuse(INVALID_HANDLE, call, "it names no stream of this card");
    stream->queue.push_back({call, work});
    return SUCCESS;
}

extern "C" {

int cuStreamCreate(Stream **stream, unsigned flags) {
    REQUIRE_CONTEXT();
    REQUIRE(flags == 0, INVALID_VALUE);
    streams.insert(*stream = new Stream{currentCard(), {}});
    standinHandlesInUse++;
    return SUCCESS;
}

int cuStreamSynchronize(Stream *stream) {
    LOCK_MACHINE();
    REQUIRE(isStream(stream), INVALID_HANDLE);
    standinWaits += !stream->queue.empty();
    for (; !stream->queue.empty(); stream->queue.pop_front()) {
        if (contextStatus()) continue;
        if (int status = stream->queue.front().run()) {
            setFault(refuse(status == ILLEGAL_ADDRESS ? status : LAUNCH_FAILED, stream->queue.front().call,
                            "it failed in its stream"));
        }
    }
    return contextStatus();
}

int cuStreamDestroy_v2(Stream *stream) {
    LOCK_MACHINE();
    REQUIRE(isStream(stream) && stream->queue.empty(), INVALID_HANDLE);
    streams.erase(stream);
    delete stream;
    standinHandlesInUse--;
    return contextStatus();
}
}
