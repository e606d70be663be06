package org.kmrank.engine.cpu.em;

import java.util.ArrayList;
import java.util.List;
import org.kmrank.data.Heap;
import org.kmrank.data.InputException;
import org.kmrank.data.TimeCourse;
import org.kmrank.data.TimeGrid;
import org.kmrank.engine.FitJob;
import org.kmrank.engine.FitSettings;
import org.kmrank.engine.GapLadder;
import org.kmrank.engine.Innovation;
import org.kmrank.engine.Partition;
import org.kmrank.engine.Workers;
import org.kmrank.engine.Workspace;
import org.kmrank.model.Fit;

/** Spreads batches over threads. */
public record CpuWorkspace(TimeCourse course, Workers workers) implements Workspace {
    /** With this many tasks each, threads end at nearly the same time. */
    private static final int TASKS_PER_THREAD = 4;

    @Override
    public List<double[]> hankelValues(List<Partition> partitions, int lag) {
        return workers.map(partitions, partition -> Hankel.singularValues(course, partition, lag));
    }

    @Override
    public List<Fit> fit(List<FitJob> jobs, FitSettings settings) {
        GapLadder ladder = GapLadder.of(TimeGrid.of(course.sampling()));
        Workers team = settings.innovation() == Innovation.DENSE ? withRoomForDense(jobs) : workers;
        return team.map(tasks(jobs), task -> fitAll(task, ladder, settings)).stream()
                .flatMap(List::stream)
                .toList();
    }

    private List<Fit> fitAll(List<FitJob> task, GapLadder ladder, FitSettings settings) {
        PackedPartition genes = PackedPartition.of(course, task.getFirst().partition());
        return task.stream()
                .map(job -> Em.run(genes, ladder, job.start().get(), settings))
                .toList();
    }

    /** Successive jobs of one partition, which pack it once. */
    private List<List<FitJob>> tasks(List<FitJob> jobs) {
        int longest =
                workers.threads() == 1 ? jobs.size() : Math.max(1, jobs.size() / workers.threads() / TASKS_PER_THREAD);
        List<List<FitJob>> tasks = new ArrayList<>();
        for (int from = 0, to = 1; to <= jobs.size(); to++) {
            if (to == jobs.size()
                    || to - from == longest
                    || !jobs.get(to).partition().equals(jobs.get(from).partition())) {
                tasks.add(jobs.subList(from, to));
                from = to;
            }
        }
        return tasks;
    }

    /** As many threads as can hold their n-by-n matrices. */
    private Workers withRoomForDense(List<FitJob> jobs) {
        long n = jobs.stream().mapToInt(job -> job.partition().size()).max().orElse(1);
        long cells = Heap.DENSE_MATRICES.doubles();
        long largest = (long) Math.sqrt((double) cells);
        if (n > largest) {
            throw new InputException(
                    "--innovation dense has memory for %d genes at once, not %d; fit fewer together, or use woodbury."
                            .formatted(largest, n));
        }
        return new Workers(Math.clamp(cells / (n * n), 1, workers.threads()));
    }

    @Override
    public void close() {}
}
