package org.kmrank.engine.cuda;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.kmrank.engine.Backend;
import org.kmrank.engine.BackendUnavailableException;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cuda.runtime.Bindings;
import org.kmrank.engine.cuda.runtime.Card;
import org.kmrank.engine.cuda.runtime.CudaCallException;
import org.kmrank.engine.cuda.runtime.Gpu;
import org.kmrank.engine.cuda.runtime.KernelCache;
import org.kmrank.engine.cuda.runtime.KernelCompiler;
import org.kmrank.engine.cuda.runtime.Library;
import org.kmrank.engine.cuda.runtime.Platform;
import org.kmrank.engine.cuda.runtime.SearchPath;
import org.kmrank.engine.cuda.runtime.Toolkit;

/** Some of this machine's cards. Finding them loads the driver alone, which costs far less than starting them. */
public final class Cards {
    private final List<Card> cards;
    private final Map<String, String> environment;

    private Cards(List<Card> cards, Map<String, String> environment) {
        this.cards = cards;
        this.environment = environment;
    }

    /**
     * All that {@code CUDA_VISIBLE_DEVICES} shows, numbered from 0 in its order.
     *
     * @throws BackendUnavailableException if the platform, the driver or a card is missing
     */
    public static Cards visible() {
        return visible(System.getenv());
    }

    static Cards visible(Map<String, String> environment) {
        Bindings.loadDriver(Platform.current(), new SearchPath(environment));
        return new Cards(starting(Card::visible), environment);
    }

    /** The numbers of these cards. */
    public List<Integer> numbers() {
        return cards.stream().map(Card::number).toList();
    }

    /**
     * The cards with these numbers, of which there is at least one.
     *
     * @throws BackendUnavailableException if a number is no card's
     */
    public Cards numbered(List<Integer> numbers) {
        for (int number : numbers) {
            if (!numbers().contains(number)) {
                throw new BackendUnavailableException("There is no device " + number + " among the visible cards, "
                        + numbers() + "; kmrank devices lists them.");
            }
        }
        return new Cards(
                cards.stream().filter(card -> numbers.contains(card.number())).toList(), environment);
    }

    /** Their rated speed together, in double-precision operations a second. */
    public double peakFlops() {
        return cards.stream().mapToDouble(Card::peakFlops).sum();
    }

    /** Their names, and that of their driver. */
    public String description() {
        return cards.stream().map(Card::description).collect(Collectors.joining(" and "));
    }

    /** How many kernels earlier runs have left for them. */
    public int cachedKernels() {
        KernelCache cache = KernelCache.ofUser(environment);
        return cards.stream()
                .mapToInt(card -> cache.of(card.architecture()).size())
                .sum();
    }

    /**
     * Looks for the libraries that these cards need, and loads none.
     *
     * @throws BackendUnavailableException if one is missing
     */
    public void requireLibraries() {
        toolkit();
    }

    /**
     * Starts the cards as one back end, whose methods throw {@link CudaCallException}.
     *
     * @param workers the threads that the host's share of the work may use
     * @throws BackendUnavailableException if a library is missing, or a card can't be started
     */
    public Backend open(Workers workers) {
        return open(workers, KernelCompiler::packedSource);
    }

    Backend open(Workers workers, UnaryOperator<String> kernelSources) {
        Bindings.loadToolkit(toolkit());
        List<Backend> started = new ArrayList<>();
        try {
            cards.forEach(card -> started.add(starting(() -> start(card, workers, kernelSources))));
        } catch (RuntimeException problem) {
            started.forEach(Backend::close);
            throw problem;
        }
        return cards.size() == 1
                ? started.getFirst()
                : new MultiCardBackend(
                        started, cards.stream().mapToDouble(Card::peakFlops).toArray());
    }

    private Toolkit toolkit() {
        Platform platform = Platform.current();
        int newestCuda = cards.stream().mapToInt(Card::newestCuda).reduce(platform.newestCuda, Math::min);
        return Toolkit.find(new SearchPath(environment).installations(), Library.REQUIRED, platform, newestCuda);
    }

    private Backend start(Card card, Workers workers, UnaryOperator<String> kernelSources) {
        KernelCompiler compiler = new KernelCompiler(
                card.architecture(),
                kernelSources,
                KernelCache.ofUser(environment).of(card.architecture()));
        if (!compiler.knowsArchitecture()) {
            throw new BackendUnavailableException("CUDA " + compiler.version() + " can't compile for " + card.name()
                    + "; install a CUDA that knows this card, or use --backend cpu.");
        }
        return new CudaBackend(
                new Gpu(card, compiler, workers),
                "cuda (" + card.description() + ", NVRTC " + compiler.version() + ")");
    }

    private static <T> T starting(Supplier<T> step) {
        try {
            return step.get();
        } catch (CudaCallException problem) {
            throw new BackendUnavailableException(
                    "The card can't be started (" + problem.failure()
                            + "); check the driver with nvidia-smi, or use --backend cpu.",
                    problem);
        }
    }
}
