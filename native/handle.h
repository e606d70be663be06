// The handles of cuBLAS and cuSOLVER. One belongs to the card on which it was created. It must be given a stream, and
// keep it: cuBLAS promises the same bits on a rerun if each stream has a handle of its own.
#pragma once

#include <set>

#include "standin.h"

// Each library has its own. Both give these statuses the same numbers.
namespace {
const int OK = 0, NOT_INITIALIZED = 1;

struct Handle {
    int card;
    Stream *stream;
};

std::set<Handle *> handles;

bool isHandle(Handle *handle) { return handles.count(handle) && handle->card == currentCard(); }

int createHandle(Handle **handle) {
    LOCK_MACHINE();
    if (contextStatus()) return NOT_INITIALIZED;
    handles.insert(*handle = new Handle{currentCard(), nullptr});
    standinHandlesInUse++;
    return OK;
}

int setStream(Handle *handle, Stream *stream) {
    LOCK_MACHINE();
    REQUIRE(isHandle(handle) && isStream(stream) && !handle->stream, NOT_INITIALIZED);
    handle->stream = stream;
    return OK;
}

int destroyHandle(Handle *handle) {
    LOCK_MACHINE();
    REQUIRE(isHandle(handle), NOT_INITIALIZED);
    handles.erase(handle);
    delete handle;
    standinHandlesInUse--;
    return OK;
}
}

#define REQUIRE_HANDLE()                                                    \
    LOCK_MACHINE();                                                         \
    REQUIRE(isHandle(handle) && isStream(handle->stream), NOT_INITIALIZED); \
    if (contextStatus()) return EXECUTION_FAILED
