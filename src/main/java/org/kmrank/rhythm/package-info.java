/** Rhythms within a band of periods: which genes have one, what it is like, and how it differs between series. */
@NullMarked
package org.kmrank.rhythm;

import org.jspecify.annotations.NullMarked;
