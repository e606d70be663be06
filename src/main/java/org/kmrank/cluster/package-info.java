/** Groups of genes whose curves have one shape. */
@NullMarked
package org.kmrank.cluster;

import org.jspecify.annotations.NullMarked;
