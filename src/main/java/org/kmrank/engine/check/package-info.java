/** A back end that holds another to the processor, on a small sample of all that it is asked. */
@NullMarked
package org.kmrank.engine.check;

import org.jspecify.annotations.NullMarked;
