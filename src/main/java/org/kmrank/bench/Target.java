package org.kmrank.bench;

import java.util.OptionalDouble;
import org.kmrank.engine.Backend;
import org.kmrank.engine.Workers;

/**
 * An open back end to time.
 *
 * @param workers the threads that it was opened with
 * @param ratedFlops a card's rated peak; empty for the processor, whose peak is measured
 */
public record Target(Backend backend, Workers workers, OptionalDouble ratedFlops) {}
