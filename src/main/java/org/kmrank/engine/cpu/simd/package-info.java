/** Blocks of genes and small matrices, and the loops over them: on the Vector API, and in plain Java. */
@NullMarked
package org.kmrank.engine.cpu.simd;

import org.jspecify.annotations.NullMarked;
