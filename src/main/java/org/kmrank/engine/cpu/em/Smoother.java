package org.kmrank.engine.cpu.em;

/** The E step. */
interface Smoother {
    /** Fills the posterior under the present parameters, and returns their log-likelihood. */
    double smooth(Dynamics dynamics, Emission emission, Posterior posterior);
}
