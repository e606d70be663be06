/** Batches of state space fits, and what they find. */
@NullMarked
package org.kmrank.fit;

import org.jspecify.annotations.NullMarked;
