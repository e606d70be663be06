/** What each sample looks like beside the others, and what is wrong with it. */
@NullMarked
package org.kmrank.quality;

import org.jspecify.annotations.NullMarked;
