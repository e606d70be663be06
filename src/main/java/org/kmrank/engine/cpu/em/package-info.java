/** EM fits and Hankel values on the processor. */
@NullMarked
package org.kmrank.engine.cpu.em;

import org.jspecify.annotations.NullMarked;
