/** The scan of gene pairs on a card. */
@NullMarked
package org.kmrank.engine.cuda.pairs;

import org.jspecify.annotations.NullMarked;
