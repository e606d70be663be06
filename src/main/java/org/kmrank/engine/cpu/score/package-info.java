/** The score's arithmetic on the processor. */
@NullMarked
package org.kmrank.engine.cpu.score;

import org.jspecify.annotations.NullMarked;
