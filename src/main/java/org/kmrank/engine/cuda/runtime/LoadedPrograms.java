package org.kmrank.engine.cuda.runtime;

import static org.kmrank.engine.cuda.runtime.CudaCallException.checkDriver;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;
import org.kmrank.engine.Workers;

/** The programs that are loaded on the card, for all lanes. */
public final class LoadedPrograms implements AutoCloseable {
    private final KernelCompiler compiler;
    private final Workers workers;
    private final Map<Program, CUmodule> modules = new HashMap<>();
    private final Map<Map.Entry<Program, String>, Kernel> kernels = new ConcurrentHashMap<>();

    LoadedPrograms(KernelCompiler compiler, Workers workers) {
        this.workers = workers;
        this.compiler = compiler;
    }

    /** Loads the programs that are not yet loaded, compiling them side by side. */
    public synchronized void load(Collection<Program> programs) {
        List<Program> absent = programs.stream()
                .distinct()
                .filter(program -> !modules.containsKey(program))
                .toList();
        List<byte[]> cubins = workers.map(absent, compiler::cubin);
        for (int i = 0; i < absent.size(); i++) {
            CUmodule module = new CUmodule();
            checkDriver("cuModuleLoadData", JCudaDriver.cuModuleLoadData(module, cubins.get(i)));
            modules.put(absent.get(i), module);
        }
    }

    public Kernel get(Program program, String name) {
        return kernels.computeIfAbsent(Map.entry(program, name), _ -> find(program, name));
    }

    private synchronized Kernel find(Program program, String name) {
        load(List.of(program));
        CUfunction function = new CUfunction();
        checkDriver(
                "cuModuleGetFunction(" + name + ")",
                JCudaDriver.cuModuleGetFunction(function, modules.get(program), name));
        return new Kernel(name, function, program.threads());
    }

    @Override
    public synchronized void close() {
        modules.values().forEach(JCudaDriver::cuModuleUnload);
        modules.clear();
    }
}
