/** How fast a back end fits and scans on this machine. No answer is timed before it has been checked. */
@NullMarked
package org.kmrank.bench;

import org.jspecify.annotations.NullMarked;
