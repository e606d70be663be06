package org.kmrank.engine.cuda.runtime;

import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_CLOCK_RATE;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO;
import static org.kmrank.engine.cuda.runtime.CudaCallException.checkDriver;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import jcuda.driver.CUdevice;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;
import org.kmrank.engine.BackendUnavailableException;

/**
 * A card as its driver describes it.
 *
 * @param number its place among the visible cards, from 0
 * @param architecture the compute capability, as 90 for 9.0
 * @param peakFlops its rated speed in double precision, without tensor cores
 * @param driverCuda the newest CUDA that the driver runs, as 13000 for 13.0
 */
public record Card(int number, CUdevice device, String name, int architecture, double peakFlops, int driverCuda) {
    private static final int OLDEST_ARCHITECTURE_OF_CUDA_13 = 75;
    private static final int TURING = 75;
    private static final int RATIO_OF_A_CONSUMER_CARD = 32;
    private static final int NAME_BYTES = 256;

    /** The driver does not tell a multiprocessor's single-precision lanes. These have 64, and the others 128. */
    private static final Set<Integer> NARROW_ARCHITECTURES = Set.of(60, 70, 72, 75, 80);

    /** The cards that the driver shows, which {@code CUDA_VISIBLE_DEVICES} decides; at least one. */
    public static List<Card> visible() {
        int status = JCudaDriver.cuInit(0);
        int[] count = new int[1];
        if (status != CUresult.CUDA_ERROR_NO_DEVICE) {
            checkDriver("cuInit", status);
            checkDriver("cuDeviceGetCount", JCudaDriver.cuDeviceGetCount(count));
        }
        if (count[0] == 0) {
            throw new BackendUnavailableException(
                    "The NVIDIA driver shows no card; check nvidia-smi and CUDA_VISIBLE_DEVICES, or use --backend cpu.");
        }

        int[] version = new int[1];
        checkDriver("cuDriverGetVersion", JCudaDriver.cuDriverGetVersion(version));
        if (version[0] / 1000 < Toolkit.OLDEST_CUDA) {
            throw new BackendUnavailableException("The NVIDIA driver is too old for CUDA " + Toolkit.OLDEST_CUDA
                    + "; update it, or use --backend cpu.");
        }
        List<Card> cards = new ArrayList<>();
        for (int number = 0; number < count[0]; number++) {
            cards.add(numbered(number, version[0]));
        }
        return cards;
    }

    private static Card numbered(int number, int driverCuda) {
        CUdevice device = new CUdevice();
        checkDriver("cuDeviceGet", JCudaDriver.cuDeviceGet(device, number));
        byte[] name = new byte[NAME_BYTES];
        checkDriver("cuDeviceGetName", JCudaDriver.cuDeviceGetName(name, name.length, device));
        int architecture = 10 * attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
                + attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
        int ratio = attribute(device, CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO);
        double lanes = doubleLanes(architecture, ratio) * attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
        double hertz = 1e3 * attribute(device, CU_DEVICE_ATTRIBUTE_CLOCK_RATE);
        // A lane multiplies and adds in one cycle.
        return new Card(
                number,
                device,
                new String(name, StandardCharsets.UTF_8).split("\0", 2)[0],
                architecture,
                2 * lanes * hertz,
                driverCuda);
    }

    /**
     * Of one multiprocessor. For the consumer cards that have 128 lanes since Ampere, the driver still gives the ratio
     * to 64 of them. They have 2 lanes for doubles, as Turing had.
     */
    static double doubleLanes(int architecture, int ratio) {
        if (architecture >= TURING && ratio >= RATIO_OF_A_CONSUMER_CARD) {
            return 2;
        }
        return (NARROW_ARCHITECTURES.contains(architecture) ? 64.0 : 128.0) / ratio;
    }

    /** The newest major version of CUDA that both the card and its driver can run. */
    public int newestCuda() {
        return architecture < OLDEST_ARCHITECTURE_OF_CUDA_13 ? Toolkit.OLDEST_CUDA : driverCuda / 1000;
    }

    public String description() {
        return String.format(
                Locale.ROOT,
                "device %d: %s, sm_%d, rated %.1f TFLOP/s in doubles, driver for CUDA %d.%d",
                number,
                name,
                architecture,
                peakFlops / 1e12,
                driverCuda / 1000,
                driverCuda % 1000 / 10);
    }

    private static int attribute(CUdevice device, int attribute) {
        int[] value = new int[1];
        checkDriver("cuDeviceGetAttribute", JCudaDriver.cuDeviceGetAttribute(value, attribute, device));
        return value[0];
    }
}
