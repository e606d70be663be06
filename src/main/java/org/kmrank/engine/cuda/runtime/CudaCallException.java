package org.kmrank.engine.cuda.runtime;

import jcuda.driver.CUresult;
import jcuda.jcublas.cublasStatus;
import jcuda.jcusolver.cusolverStatus;
import jcuda.nvrtc.nvrtcResult;

/** A call into CUDA failed. The message names the call, and the batch that made it has no results. */
public sealed class CudaCallException extends RuntimeException permits DeviceMemory.Exhausted {
    private static final long serialVersionUID = 1;

    /** The call and its status, without the advice. */
    private final String failure;

    public CudaCallException(String call, String status) {
        super("The CUDA call " + call + " failed with " + status + "; --backend cpu does without the card.");
        failure = call + " failed with " + status;
    }

    public String failure() {
        return failure;
    }

    public static void checkDriver(String call, int status) {
        if (status != CUresult.CUDA_SUCCESS) {
            throw of(call, CUresult.stringFor(status), status == CUresult.CUDA_ERROR_OUT_OF_MEMORY);
        }
    }

    static void checkNvrtc(String call, int status) {
        if (status != nvrtcResult.NVRTC_SUCCESS) {
            throw new CudaCallException(call, nvrtcResult.stringFor(status));
        }
    }

    static void checkCublas(String call, int status) {
        if (status != cublasStatus.CUBLAS_STATUS_SUCCESS) {
            throw of(call, cublasStatus.stringFor(status), status == cublasStatus.CUBLAS_STATUS_ALLOC_FAILED);
        }
    }

    static void checkCusolver(String call, int status) {
        if (status != cusolverStatus.CUSOLVER_STATUS_SUCCESS) {
            throw of(call, cusolverStatus.stringFor(status), status == cusolverStatus.CUSOLVER_STATUS_ALLOC_FAILED);
        }
    }

    /** Any call may need memory: CUDA loads a kernel, also a library's, when it is first launched. */
    private static CudaCallException of(String call, String status, boolean lacksMemory) {
        return lacksMemory ? new DeviceMemory.Exhausted(call, status) : new CudaCallException(call, status);
    }
}
