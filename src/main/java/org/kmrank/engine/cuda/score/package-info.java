/** The score's arithmetic on a card. */
@NullMarked
package org.kmrank.engine.cuda.score;

import org.jspecify.annotations.NullMarked;
