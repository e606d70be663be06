/** From the bytes of a file to its rows, ids and numbers. */
@NullMarked
package org.kmrank.io.table;

import org.jspecify.annotations.NullMarked;
