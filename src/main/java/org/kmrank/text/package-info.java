/** Pieces of the sentences and cells that users read. */
@NullMarked
package org.kmrank.text;

import org.jspecify.annotations.NullMarked;
