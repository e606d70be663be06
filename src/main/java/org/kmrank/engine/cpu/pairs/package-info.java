/** The scan of gene pairs on the processor. */
@NullMarked
package org.kmrank.engine.cpu.pairs;

import org.jspecify.annotations.NullMarked;
