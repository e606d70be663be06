/** Each gene's fitted curve, and what is read off it. */
@NullMarked
package org.kmrank.curves;

import org.jspecify.annotations.NullMarked;
