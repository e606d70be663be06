/** Textbook statistics, each written once. */
@NullMarked
package org.kmrank.stats;

import org.jspecify.annotations.NullMarked;
