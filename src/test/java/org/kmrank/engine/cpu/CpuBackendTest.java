package org.kmrank.engine.cpu;

import org.kmrank.engine.Backend;
import org.kmrank.engine.BackendContract;
import org.kmrank.engine.Workers;

/** The build runs this three times: with the machine's vectors, with 128-bit ones, and with neither the Vector module nor FMA. */
class CpuBackendTest extends BackendContract {
    @Override
    protected Backend backend() {
        return new CpuBackend(new Workers(2));
    }
}
