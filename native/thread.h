// What passes between the driver, which schedules a block's threads, and a kernel built by the host compiler.
#pragma once

struct Index3 {
    unsigned x, y, z;
};

// The running thread's view of its launch.
struct ThreadView {
    Index3 thread, block, blockSize, gridSize;
    // Both return once all threads concerned have come to the same site. The barrier returns the OR of the votes.
    int (*barrier)(int site, int vote);
    double (*shuffle)(int site, double value, int fromLane);
};

struct KernelEntry {
    void (*run)(void **arguments);
    ThreadView *view;
    char *sharedStart, *sharedEnd;
    unsigned maxThreads;
    const unsigned long *parameterSizes;  // ends with 0
};

// An image is this header, and then a shared library.
struct ImageHeader {
    char magic[8];
    unsigned long bytes;
};

#define IMAGE_MAGIC "standin"
