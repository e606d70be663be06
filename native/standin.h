// What the stand-in libraries share. They imitate a few small cards, for tests alone, and refuse all that they can
// tell a real one might not accept.
#pragma once

#include <stddef.h>

#include <functional>
#include <mutex>

// Tests read and write these through their symbols.
extern "C" {
extern long standinCards;         // how many cards the machine has, of which CUDA_VISIBLE_DEVICES may hide some
extern long standinSlowCards;     // a bit for each card that runs doubles as a consumer card does
extern long standinBusyCards;     // a bit for each card that another process holds exclusively
extern long standinUsedCards;     // a bit for each card that has run a kernel
extern long standinInits;
extern long standinMemoryBytes;   // each card's size
extern long standinHiddenBytes;   // memory that is reported free and can't be had, as when another process takes it
extern long standinBytesInUse;
extern long standinHandlesInUse;  // contexts, streams, pinned buffers, modules and library handles
extern long standinReverse;       // whether blocks and threads run last to first
extern long standinLaunches;
extern long standinWaits;         // how often the host has waited for queued work
extern long standinFailingLaunch; // the launch that faults, as counted by standinLaunches
extern long standinStarvedLaunch; // the launch that finds no memory to load its kernel
extern long standinStarvedProducts; // how many batched products from now on find no memory within cuBLAS
}

const int MAX_CARDS = 8;

// The cards work in turn, whichever threads call them.
extern std::mutex theMachine;
#define LOCK_MACHINE() std::lock_guard<std::mutex> turn(theMachine)

enum DriverStatus {
    SUCCESS = 0,
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    DEVICE_UNAVAILABLE = 46,
    NO_DEVICE = 100,
    INVALID_DEVICE = 101,
    INVALID_IMAGE = 200,
    INVALID_CONTEXT = 201,
    INVALID_HANDLE = 400,
    NOT_FOUND = 500,
    ILLEGAL_ADDRESS = 700,
    LAUNCH_FAILED = 719,
};

// Says why a call is refused, and returns the status.
int refuse(int status, const char *call, const char *reason);

#define REQUIRE(condition, status) \
    if (!(condition)) return refuse(status, __func__, #condition)

// As on a card, a kernel's fault shows only in later calls, and in all of them until the context is released.
void setFault(int status);

// SUCCESS if this thread has a current context that has seen no fault.
int contextStatus();

// The card of this thread's context, or -1.
int currentCard();

#define REQUIRE_CONTEXT() \
    LOCK_MACHINE();       \
    if (int status = contextStatus()) return status

struct Stream;

// Whether this is a stream of the current card.
bool isStream(Stream *stream);

// Whether no stream of the current card has queued work.
bool isCardIdle();

// Leaves work until the host waits for the stream. If the work then returns an error, the context has a fault.
int enqueue(Stream *stream, const char *call, std::function<int()> work);

// Whether these bytes lie within one allocation on the current card.
bool isOnCard(const void *start, size_t bytes);

// Whether a column-major matrix has a valid leading dimension and lies within one allocation.
inline bool isMatrix(const double *A, int rows, int columns, int ld) {
    return rows > 0 && columns > 0 && ld >= rows && (size_t)A % sizeof(double) == 0 &&
           isOnCard(A, sizeof(double) * ((size_t)ld * (columns - 1) + rows));
}
