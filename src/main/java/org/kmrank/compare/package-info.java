/** Which genes respond differently between conditions. */
@NullMarked
package org.kmrank.compare;

import org.jspecify.annotations.NullMarked;
