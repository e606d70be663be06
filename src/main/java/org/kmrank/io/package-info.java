/** What to read, and the tables that results are written as. */
@NullMarked
package org.kmrank.io;

import org.jspecify.annotations.NullMarked;
