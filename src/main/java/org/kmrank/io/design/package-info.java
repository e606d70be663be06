/** From headers and sample sheets to a table of samples. */
@NullMarked
package org.kmrank.io.design;

import org.jspecify.annotations.NullMarked;
