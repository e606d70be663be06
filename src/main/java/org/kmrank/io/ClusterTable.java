package org.kmrank.io;

import java.util.List;
import java.util.stream.IntStream;
import org.kmrank.cluster.Cluster;
import org.kmrank.cluster.Clusters;

/** The clusters' mean courses, as a table with a row for each cluster, series and time. */
public final class ClusterTable {
    private record Point(int cluster, Cluster.Course course, int t) {}

    private ClusterTable() {}

    public static Table of(Clusters clusters, boolean namesSeries) {
        List<Point> points = IntStream.range(0, clusters.all().size())
                .boxed()
                .flatMap(k -> clusters.all().get(k).courses().stream()
                        .flatMap(course ->
                                IntStream.range(0, course.times().length).mapToObj(t -> new Point(k, course, t))))
                .toList();
        Table table = new Table(points.size()).integer("cluster", row -> points.get(row).cluster + 1L);
        if (namesSeries) {
            table.text("series", row -> points.get(row).course.series());
        }
        return table.number("time", row -> points.get(row).course.times()[points.get(row).t])
                .number("mean", row -> points.get(row).course.mean()[points.get(row).t])
                .number("sd", row -> points.get(row).course.sd()[points.get(row).t])
                .integer(
                        "genes",
                        row -> clusters.all().get(points.get(row).cluster).genes());
    }

    /** Adds the column `cluster` to a table of genes, whose rows are these of the input. */
    public static void addNumbers(Table table, Clusters clusters, int[] order) {
        table.number(
                "cluster", row -> clusters.numbers()[order[row]] == 0 ? Double.NaN : clusters.numbers()[order[row]]);
    }
}
