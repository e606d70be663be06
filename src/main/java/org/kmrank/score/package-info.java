/** What a gene's values say of a question: its evidence, a p that holds when genes share noise, and its score. */
@NullMarked
package org.kmrank.score;

import org.jspecify.annotations.NullMarked;
