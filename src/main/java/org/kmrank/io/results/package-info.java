/** Writes result files safely, and the record of a run. */
@NullMarked
package org.kmrank.io.results;

import org.jspecify.annotations.NullMarked;
