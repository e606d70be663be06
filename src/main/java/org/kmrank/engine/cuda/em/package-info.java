/** EM fits and Hankel values on a card. */
@NullMarked
package org.kmrank.engine.cuda.em;

import org.jspecify.annotations.NullMarked;
