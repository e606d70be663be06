/** What both back ends share of the pair scan: the margins of their screens, and the exact score of the survivors. */
@NullMarked
package org.kmrank.engine.pairs;

import org.jspecify.annotations.NullMarked;
