package org.kmrank.api;

import java.util.List;
import org.kmrank.api.Speeds.Timing;
import org.kmrank.data.Experiment;
import org.kmrank.engine.Workers;
import org.kmrank.rank.RankSettings;

/** Makes auto take the card for a default ranking or scan, however small. */
public final class KnownSpeeds {
    private KnownSpeeds() {}

    /** In this process's own cache, for its first card. */
    public static void favourCard(Experiment experiment, int threads) {
        favourCard(
                Speeds.ofUser(System.getenv(), threads),
                Backends.card(List.of(), new Workers(threads)).description(),
                experiment);
    }

    static void favourCard(Speeds speeds, String card, Experiment experiment) {
        for (String work : List.of(Job.kind("rank", RankSettings.builder().build()), "scan")) {
            String kind = Job.kind(work, experiment.series());
            speeds.add(new Timing(kind, 1, Speeds.CPU, 0, 1));
            speeds.add(new Timing(kind, 1e15, card, 0, 1));
        }
    }
}
