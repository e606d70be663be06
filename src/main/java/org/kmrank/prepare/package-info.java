/** From the numbers in a file to those that are analysed: transforms, library sizes, and which genes are usable. */
@NullMarked
package org.kmrank.prepare;

import org.jspecify.annotations.NullMarked;
