// The cards' memory. Fresh bytes are poisoned, to NaN as doubles and -1 as integers, and every allocation ends at
// pages that fault when touched.
#include <string.h>
#include <sys/mman.h>

#include <map>

#include "standin.h"

long standinMemoryBytes = 2L << 30;
long standinHiddenBytes;
long standinBytesInUse;
long standinStarvedProducts;

namespace {
const size_t PAGE = 4096;
const size_t GUARD = 16 * PAGE;
// A card aligns to 256 bytes. This is the most that any caller needs, and leaves less room to overrun.
const size_t ALIGNMENT = 16;
const unsigned char POISON = 0xff;

struct Allocation {
    size_t bytes;
    unsigned char *pages;
    size_t pageBytes;
    int card;
};

std::map<const unsigned char *, Allocation> allocations;
long bytesOnCard[MAX_CARDS];
std::map<const unsigned char *, size_t> pinned;

// A card would take other memory of the host too, but the copy might then wait for all that is queued.
bool isPinned(const void *start, size_t bytes) {
    auto first = (const unsigned char *)start;
    auto found = pinned.upper_bound(first);
    if (found == pinned.begin()) return false;
    --found;
    return first + bytes <= found->first + found->second;
}

int copy(void *to, const void *from, size_t bytes) {
    memcpy(to, from, bytes);
    return SUCCESS;
}

size_t roundUp(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

bool isPoison(const unsigned char *from, const unsigned char *to) {
    while (from < to && *from == POISON) from++;
    return from == to;
}
}

bool isOnCard(const void *start, size_t bytes) {
    auto first = (const unsigned char *)start;
    auto found = allocations.upper_bound(first);
    if (found == allocations.begin()) return false;
    --found;
    return found->second.card == currentCard() && first + bytes <= found->first + found->second.bytes;
}

extern "C" {

int cuMemGetInfo_v2(size_t *free, size_t *total) {
    REQUIRE_CONTEXT();
    *free = standinMemoryBytes - bytesOnCard[currentCard()];
    *total = standinMemoryBytes;
    return SUCCESS;
}

int cuMemAlloc_v2(void **address, size_t bytes) {
    REQUIRE_CONTEXT();
    REQUIRE(bytes > 0, INVALID_VALUE);
    if ((long)bytes > standinMemoryBytes - standinHiddenBytes - bytesOnCard[currentCard()]) return OUT_OF_MEMORY;
    size_t pageBytes = roundUp(bytes, PAGE);
    void *mapping = mmap(nullptr, pageBytes + 2 * GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) return OUT_OF_MEMORY;
    unsigned char *pages = (unsigned char *)mapping + GUARD;
    mprotect(pages, pageBytes, PROT_READ | PROT_WRITE);
    memset(pages, POISON, pageBytes);
    unsigned char *start = pages + pageBytes - roundUp(bytes, ALIGNMENT);
    allocations[start] = {bytes, pages, pageBytes, currentCard()};
    bytesOnCard[currentCard()] += bytes;
    standinBytesInUse += bytes;
    *address = start;
    return SUCCESS;
}

int cuMemFree_v2(unsigned char *start) {
    LOCK_MACHINE();
    auto found = allocations.find(start);
    REQUIRE(found != allocations.end() && found->second.card == currentCard(), INVALID_VALUE);
    auto [bytes, pages, pageBytes, card] = found->second;
    bool marginsAreUntouched = isPoison(pages, start) && isPoison(start + bytes, pages + pageBytes);
    munmap(pages - GUARD, pageBytes + 2 * GUARD);
    allocations.erase(found);
    bytesOnCard[card] -= bytes;
    standinBytesInUse -= bytes;
    REQUIRE(marginsAreUntouched, ILLEGAL_ADDRESS);
    return contextStatus();
}

int cuMemHostAlloc(void **address, size_t bytes, unsigned flags) {
    REQUIRE_CONTEXT();
    REQUIRE(bytes > 0 && flags == 0, INVALID_VALUE);
    auto start = new unsigned char[bytes];
    memset(start, POISON, bytes);
    pinned[start] = bytes;
    standinHandlesInUse++;
    *address = start;
    return SUCCESS;
}

int cuMemFreeHost(unsigned char *start) {
    LOCK_MACHINE();
    REQUIRE(currentCard() >= 0 && pinned.erase(start), INVALID_VALUE);
    delete[] start;
    standinHandlesInUse--;
    return contextStatus();
}

// The copies check their memory when they run, since it may have been freed by then.
int cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t bytes, Stream *stream) {
    REQUIRE_CONTEXT();
    return enqueue(stream, __func__, [=] {
        REQUIRE(isOnCard(to, bytes) && isPinned(from, bytes), ILLEGAL_ADDRESS);
        return copy(to, from, bytes);
    });
}

int cuMemcpyDtoHAsync_v2(void *to, const void *from, size_t bytes, Stream *stream) {
    REQUIRE_CONTEXT();
    return enqueue(stream, __func__, [=] {
        REQUIRE(isOnCard(from, bytes) && isPinned(to, bytes), ILLEGAL_ADDRESS);
        return copy(to, from, bytes);
    });
}

int cuMemcpyDtoDAsync_v2(char *to, const char *from, size_t bytes, Stream *stream) {
    REQUIRE_CONTEXT();
    REQUIRE(to + bytes <= from || from + bytes <= to, INVALID_VALUE);
    return enqueue(stream, __func__, [=] {
        REQUIRE(isOnCard(from, bytes) && isOnCard(to, bytes), ILLEGAL_ADDRESS);
        return copy(to, from, bytes);
    });
}

int cuMemsetD8Async(void *to, unsigned char value, size_t bytes, Stream *stream) {
    REQUIRE_CONTEXT();
    return enqueue(stream, __func__, [=]() -> int {
        REQUIRE(isOnCard(to, bytes), ILLEGAL_ADDRESS);
        memset(to, value, bytes);
        return SUCCESS;
    });
}
}
