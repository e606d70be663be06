// Modules and launches. A block's threads are fibers, and each runs undisturbed from one barrier or shuffle to its
// next. So a missing barrier gives a wrong result in one of the two orders.
#include <dlfcn.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <map>
#include <vector>

#include "standin.h"
#include "thread.h"

long standinReverse;
long standinLaunches;
long standinFailingLaunch;
long standinStarvedLaunch;
long standinUsedCards;

// Saves the callee-saved registers and the stack pointer, and resumes another stack.
extern "C" __attribute__((visibility("hidden"))) void switchStack(void **saved, void *resumed);
asm(R"(
    .text
switchStack:
    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
    ret
)");

namespace {
const int WARP = 32;
const int MAX_THREADS = 1024;
const unsigned MAX_GRID_Y = 65535;
const long MAX_STATIC_SHARED = 48 * 1024;
// The odd cache line keeps the stacks' tops out of each other's cache sets.
const size_t STACK = 128 * 1024 + 64;
const int SAVED_REGISTERS = 6;

enum Wait { BARRIER, SHUFFLE, DONE };

struct Fiber {
    void *stack;
    Wait wait;
    int site;
    double offered;
};

Fiber fibers[MAX_THREADS];
Fiber *running;
void *scheduler;
char *stacks;
const KernelEntry *kernel;
void **arguments;
int votes, lastVotes;
double shuffled[WARP];

// A module and its functions belong to the context that loaded them.
std::map<const void *, int> cardOf;

sigjmp_buf onFault;
thread_local bool isInKernel __attribute__((tls_model("initial-exec")));
struct sigaction jvmHandler;

void pause(Wait wait, int site) {
    running->wait = wait;
    running->site = site;
    switchStack(&running->stack, scheduler);
}

int barrier(int site, int vote) {
    votes |= vote;
    pause(BARRIER, site);
    return lastVotes;
}

double shuffle(int site, double value, int fromLane) {
    running->offered = value;
    pause(SHUFFLE, site);
    return shuffled[fromLane];
}

void runThread() {
    kernel->run(arguments);
    pause(DONE, 0);
}

long inOrder(long position, long count) { return standinReverse ? count - 1 - position : position; }

bool waitTogether(const Fiber *first, int count, int stride) {
    for (int i = stride; i < count; i += stride) {
        if (first[i].wait != first->wait || first[i].site != first->site) return false;
    }
    return true;
}

// Runs a warp through its shuffles, to a barrier or its end. False if its lanes part ways.
bool runWarp(int firstThread) {
    Fiber *lanes = fibers + firstThread;
    while (true) {
        for (int i = 0; i < WARP; i++) {
            int lane = inOrder(i, WARP);
            kernel->view->thread = {unsigned(firstThread + lane), 0, 0};
            running = lanes + lane;
            switchStack(&scheduler, running->stack);
        }
        if (!waitTogether(lanes, WARP, 1)) return false;
        if (lanes->wait != SHUFFLE) return true;
        for (int lane = 0; lane < WARP; lane++) shuffled[lane] = lanes[lane].offered;
    }
}

bool runBlock(int threads) {
    if (kernel->sharedStart) memset(kernel->sharedStart, 0xff, kernel->sharedEnd - kernel->sharedStart);
    for (int thread = 0; thread < threads; thread++) {
        // Leaves the stack aligned as after a call.
        void **returnAddress = (void **)(stacks + (thread + 1) * STACK) - 2;
        *returnAddress = (void *)runThread;
        fibers[thread].stack = returnAddress - SAVED_REGISTERS;
    }
    do {
        lastVotes = votes;
        votes = 0;
        for (int warp = 0; warp < threads / WARP; warp++) {
            if (!runWarp(WARP * inOrder(warp, threads / WARP))) return false;
        }
        if (!waitTogether(fibers, threads, WARP)) return false;
    } while (fibers->wait != DONE);
    return true;
}

// The JVM uses this signal for its own ends, so all but a kernel's go on to its handler.
void onSegmentationFault(int signal, siginfo_t *info, void *context) {
    if (isInKernel) siglongjmp(onFault, 1);
    jvmHandler.sa_sigaction(signal, info, context);
}

void prepareOnce() {
    if (stacks) return;
    stacks = (char *)mmap(nullptr, MAX_THREADS * STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaction(SIGSEGV, nullptr, &jvmHandler);
    struct sigaction handler = jvmHandler;
    handler.sa_sigaction = onSegmentationFault;
    sigaction(SIGSEGV, &handler, nullptr);
}

int runGrid(unsigned columns, unsigned rows, unsigned threads) {
    if (sigsetjmp(onFault, 1)) return refuse(ILLEGAL_ADDRESS, "a kernel", "it touched memory outside the card's");
    *kernel->view = {{}, {}, {threads, 1, 1}, {columns, rows, 1}, barrier, shuffle};
    long blocks = (long)columns * rows;
    for (long i = 0; i < blocks; i++) {
        long block = inOrder(i, blocks);
        kernel->view->block = {unsigned(block % columns), unsigned(block / columns), 0};
        if (!runBlock(threads)) return refuse(LAUNCH_FAILED, "a kernel", "its threads wait at different places");
    }
    return SUCCESS;
}
}

extern "C" {

int cuModuleLoadData(void **module, const ImageHeader *image) {
    REQUIRE_CONTEXT();
    REQUIRE(strcmp(image->magic, IMAGE_MAGIC) == 0, INVALID_IMAGE);
    char path[] = "/tmp/standin-module-XXXXXX";
    int file = mkstemp(path);
    bool isWritten = write(file, image + 1, image->bytes) == (long)image->bytes;
    close(file);
    *module = isWritten ? dlopen(path, RTLD_NOW) : nullptr;
    unlink(path);
    REQUIRE(*module, INVALID_IMAGE);
    cardOf[*module] = currentCard();
    standinHandlesInUse++;
    return SUCCESS;
}

int cuModuleUnload(void *module) {
    LOCK_MACHINE();
    REQUIRE(cardOf.at(module) == currentCard() && isCardIdle(), INVALID_HANDLE);
    dlclose(module);
    standinHandlesInUse--;
    return contextStatus();
}

int cuModuleGetFunction(void **function, void *module, const char *name) {
    REQUIRE_CONTEXT();
    char symbol[256];
    snprintf(symbol, sizeof symbol, "entry_%s", name);
    *function = dlsym(module, symbol);
    REQUIRE(*function, NOT_FOUND);
    cardOf[*function] = cardOf.at(module);
    return SUCCESS;
}

int cuLaunchKernel(const KernelEntry *function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                   unsigned blockY, unsigned blockZ, unsigned sharedBytes, Stream *stream, void **parameters,
                   void **extra) {
    REQUIRE_CONTEXT();
    REQUIRE(cardOf.at(function) == currentCard(), INVALID_HANDLE);
    REQUIRE(gridX > 0 && gridX <= 0x7fffffff && gridY > 0 && gridY <= MAX_GRID_Y, INVALID_VALUE);
    REQUIRE(blockX > 0 && blockX <= MAX_THREADS && blockX <= function->maxThreads, INVALID_VALUE);
    REQUIRE(function->sharedEnd - function->sharedStart <= MAX_STATIC_SHARED, INVALID_VALUE);
    // A card would take these, but they are not imitated.
    REQUIRE(gridZ == 1 && blockX % WARP == 0 && blockY == 1 && blockZ == 1, INVALID_VALUE);
    REQUIRE(sharedBytes == 0 && !extra, INVALID_VALUE);

    if (++standinLaunches == standinStarvedLaunch) return OUT_OF_MEMORY;
    standinUsedCards |= 1 << currentCard();
    prepareOnce();
    bool isFailing = standinLaunches == standinFailingLaunch;
    std::vector<std::vector<char>> copies;
    for (const unsigned long *size = function->parameterSizes; *size; size++, parameters++) {
        copies.emplace_back((char *)*parameters, (char *)*parameters + *size);
    }
    return enqueue(stream, __func__, [=]() mutable {
        std::vector<void *> addresses;
        for (std::vector<char> &copy : copies) addresses.push_back(copy.data());
        kernel = function;
        arguments = addresses.data();
        isInKernel = true;
        int status = isFailing ? LAUNCH_FAILED : runGrid(gridX, gridY, blockX);
        isInKernel = false;
        return status;
    });
}
}
