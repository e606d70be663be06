/** Finding and loading CUDA, and a card's memory, streams and kernels. */
@NullMarked
package org.kmrank.engine.cuda.runtime;

import org.jspecify.annotations.NullMarked;
