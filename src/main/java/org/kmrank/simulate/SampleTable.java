package org.kmrank.simulate;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.kmrank.data.Sample;
import org.kmrank.data.Sampling;

/** Names a simulation's samples so that the names alone tell their design, as {@code control_T10_rep2}. */
final class SampleTable {
    private SampleTable() {}

    /** The samples of each condition, the control first. */
    static List<Sampling> of(Simulation simulation) {
        if (simulation.treatment() == null) {
            return List.of(of(simulation, "", 0));
        }
        Subjects subjects = simulation.subjects();
        Sampling design = simulation.sampling();
        int ofControl = 0;
        for (int t = 0; t < design.timeCount(); t++) {
            ofControl = Math.max(ofControl, design.replicates(t));
        }
        return List.of(
                of(simulation, "control", 0),
                of(simulation, "treated", subjects == null || subjects.arePaired() ? 0 : ofControl));
    }

    private static Sampling of(Simulation simulation, String series, int subjectsBefore) {
        Sampling design = simulation.sampling();
        List<Sample> samples = new ArrayList<>();
        for (int t = 0; t < design.timeCount(); t++) {
            String time =
                    BigDecimal.valueOf(design.time(t)).stripTrailingZeros().toPlainString();
            for (int k = 1; k <= design.replicates(t); k++) {
                String subject = simulation.subjects() == null ? "" : "subject" + (subjectsBefore + k);
                String name = series.isEmpty() && !design.isReplicated()
                        ? time
                        : (series.isEmpty() ? "" : series + "_") + "T" + time
                                + (design.isReplicated() ? "_rep" + (subjectsBefore + k) : "");
                samples.add(new Sample(name, design.time(t), series, subject, List.of()));
            }
        }
        return Sampling.of(samples);
    }
}
