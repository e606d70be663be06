package org.kmrank.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.kmrank.io.Inputs.assertSameData;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;
import org.apache.commons.io.file.PathUtils;
import org.kmrank.data.Experiment;
import org.kmrank.data.InputException;
import org.kmrank.data.Sample;
import org.kmrank.data.TimeCourse;
import org.kmrank.data.Transform;
import org.kmrank.engine.Workers;
import org.kmrank.io.design.ExperimentReader;
import org.kmrank.io.design.Placement;
import org.kmrank.io.table.Limits;

class ReaderPropertiesTest {
    private static final List<String> HEADERS = List.of("t0_r1", "t0_r2", "t5_r1", "t10_r1", "t10_r2", "t30_r1");
    private static final String TABLE = Inputs.table(HEADERS);
    private static final byte[] DEBRIS = "\t\t\n\n\r,,;; \"\"#!.-+e019xNA:_\0".getBytes(UTF_8);

    private static final List<Object> FORMS =
            FormsTest.texts().map(form -> form.get()[0]).toList();

    private Path folder;

    @BeforeProperty
    void makeFolder() throws IOException {
        folder = Files.createTempDirectory("kmrank");
    }

    @AfterProperty
    void removeFolder() throws IOException {
        PathUtils.deleteDirectory(folder);
    }

    private static Experiment untransformed(Path file) {
        return ExperimentReader.read(new InputSettings(file, null, null, null, Transform.NONE));
    }

    /** A result, or nothing after a refusal that names the file in one sentence. Anything else fails the test. */
    private <T> Optional<T> attempt(byte[] bytes, Function<Path, T> reader) {
        try {
            return Optional.of(reader.apply(Inputs.write(folder, bytes)));
        } catch (InputException refusal) {
            assertThat(refusal.getMessage())
                    .contains(folder.toString())
                    .hasLineCount(1)
                    .endsWith(".");
            return Optional.empty();
        }
    }

    private static byte[] damage(byte[] bytes, Random random) {
        ByteArrayOutputStream damaged = new ByteArrayOutputStream();
        int at = random.nextInt(bytes.length + 1);
        damaged.write(bytes, 0, at);
        for (int added = random.nextInt(3); added > 0; added--) {
            damaged.write(random.nextInt(5) == 0 ? random.nextInt(256) : DEBRIS[random.nextInt(DEBRIS.length)]);
        }
        int resume = Math.min(bytes.length, at + random.nextInt(random.nextInt(8) == 0 ? bytes.length + 1 : 3));
        damaged.write(bytes, resume, bytes.length - resume);
        return damaged.toByteArray();
    }

    @Property(seed = "1", tries = 800)
    void damageBelowTheHeaderLeavesEveryIntactGeneAsItWas(@ForAll Random random) {
        String separator = List.of("\t", ",", ";", " ").get(random.nextInt(4));
        List<String> lines = TABLE.replace("\t", separator).lines().toList();
        byte[] body = (String.join("\n", lines.subList(1, lines.size())) + "\n").getBytes(UTF_8);
        String damaged = lines.getFirst() + "\n" + new String(damage(body, random), UTF_8);
        attempt(damaged.getBytes(UTF_8), ReaderPropertiesTest::untransformed).ifPresent(experiment -> {
            TimeCourse course = experiment.series().getFirst().course();
            for (String line : damaged.lines().skip(1).filter(lines::contains).toList()) {
                String[] cells = line.split(separator, -1);
                assertThat(course.genes()).as(damaged).contains(cells[0]);
                assertThat(course.row(course.genes().indexOf(cells[0])))
                        .as(damaged)
                        .containsExactlyInAnyOrder(Arrays.stream(cells)
                                .skip(1)
                                .mapToDouble(Double::parseDouble)
                                .toArray());
            }
        });
    }

    @Property(seed = "2", tries = 800)
    void anyDamageToAnyFormGivesAResultOrARefusal(@ForAll Random random) {

        byte[] bytes = FORMS.get(random.nextInt(FORMS.size())).toString().getBytes(UTF_8);
        for (int round = random.nextInt(4); round >= 0; round--) {
            bytes = damage(bytes, random);
        }
        attempt(bytes, Inputs::read)
                .ifPresent(experiment ->
                        assertThat(experiment.genes()).isNotEmpty().doesNotHaveDuplicates());
        attempt(bytes, file -> GeneLists.read(file, List.of("gene 1")))
                .ifPresent(genes -> assertThat(genes).isNotEmpty());
    }

    @Property(seed = "3", tries = 300)
    void damageToACompressedFileChangesNoNumber(@ForAll Random random) throws IOException {
        byte[] packed = random.nextBoolean()
                ? Inputs.gzip(TABLE.getBytes(UTF_8))
                : Inputs.workbook(book -> Inputs.fill(book.newWorksheet("s"), TABLE));
        attempt(damage(packed, random), Inputs::read)
                .ifPresent(experiment -> assertSameData(experiment, Inputs.read(Inputs.write(folder, TABLE))));
    }

    @Property(seed = "4", tries = 400)
    void aDamagedSheetGivesAResultOrARefusal(@ForAll Random random) {
        String sheet = HEADERS.stream()
                .map(name -> name + ",wt," + name.replaceAll("t|_.*", "") + "min\n")
                .collect(Collectors.joining("", "sample,strain,time\n", ""));
        Path table = Inputs.write(folder, TABLE);
        attempt(
                        damage(damage(sheet.getBytes(UTF_8), random), random),
                        file -> ExperimentReader.read(new InputSettings(
                                table, null, null, new InputSettings.Sheet(file, null, null), Transform.NONE)))
                .ifPresent(experiment -> assertThat(experiment.genes()).hasSize(6));
    }

    @Property(seed = "5", tries = 600)
    void anyHeadersGiveAResultOrARefusal(@ForAll Random random) {
        String[] pieces =
                "X T ZT wt h min d m rep S a b c p e - _ . , : 0 1 2 10 30 99999999999999999999 1e308 µ".split(" ", -1);
        String pattern = random.ints(random.nextInt(1, 7), -6, pieces.length)
                .mapToObj(piece -> piece < 0 ? "%" : pieces[piece])
                .collect(Collectors.joining());
        List<String> headers = IntStream.range(0, 8)
                .mapToObj(_ -> Arrays.stream(pattern.split("%", -1))
                        .reduce((a, b) -> a
                                + (random.nextInt(9) == 0 ? pieces[random.nextInt(pieces.length)] : "")
                                + random.nextInt(12)
                                + b)
                        .orElseThrow())
                .toList();
        attempt(Inputs.table(headers).getBytes(UTF_8), Inputs::read)
                .ifPresent(experiment -> assertThat(experiment.genes()).hasSize(6));
    }

    @Property(seed = "9", tries = 1500)
    void noTimeIsTakenFromACellOfWhichAPartIsIgnored(@ForAll Random random) {
        String[] befores = {"", "", "", "T", "day ", "-", "+", "P", ">", "~", "#DIV/", "see note ", "– ", "1/", "r", "."
        };
        String[] afters = {"", "", "", "h", " min", " d", "x", "?", "+", "!", "-9", " (redo)", "½", "%", " h 2", "kb"};
        String before = befores[random.nextInt(befores.length)];
        String after = afters[random.nextInt(afters.length)];
        String sheet = "sample,time\na,0\nb,101 min\nc,102 min\nd,103 min\ne," + before + "7" + after + "\n";
        Path table = Inputs.write(folder, Inputs.table(List.of("a", "b", "c", "d", "e")));
        Map<String, Double> signs = Map.of("", 7.0, "T", 7.0, "+", 7.0, "-", -7.0, ".", 0.7, "day ", 7.0);
        Map<String, Double> minutes =
                Map.of("", before.equals("day ") ? 1440.0 : 1, "h", 60.0, " min", 1.0, " d", 1440.0);

        Optional<Experiment> read = attempt(
                sheet.getBytes(UTF_8),
                file -> ExperimentReader.read(new InputSettings(
                        table, null, null, new InputSettings.Sheet(file, null, null), Transform.NONE)));

        boolean hasTwoUnits = before.equals("day ") && !after.isEmpty() && !after.equals(" d");
        assertThat(read.isPresent())
                .as(before + "7" + after)
                .isEqualTo(signs.containsKey(before) && minutes.containsKey(after) && !hasTwoUnits);
        read.ifPresent(
                experiment -> assertThat(experiment.only().course().sampling().times())
                        .usingComparatorWithPrecision(1e-9)
                        .contains(signs.get(before) * minutes.get(after)));
    }

    @Property(seed = "10", tries = 600)
    void anySheetIsRefusedOrGivesADesignThatItsWrittenSheetGivesBack(@ForAll Random random) throws IOException {
        List<String> labels = new ArrayList<>(
                List.of("donor", "batch", "genotype", "drug", "replicate", "lane", "library", "unit", "series", ""));
        Collections.shuffle(labels, random);
        List<String> chosen = labels.subList(0, random.nextInt(4));
        String[] words = {"a", "b", "a", "b", "h", "1", "", "NA", "=c"};
        int levels = random.nextInt(2, words.length + 1);
        StringBuilder sheet = new StringBuilder("sample,time," + String.join(",", chosen));
        List<String> names =
                IntStream.range(0, 14).mapToObj(i -> "lib" + (char) ('a' + i)).toList();
        for (String name : names) {
            sheet.append('\n').append(name).append(',').append(random.nextInt(20) == 0 ? "" : random.nextInt(5));
            chosen.forEach(_ -> sheet.append(',').append(words[random.nextInt(levels)]));
        }
        Path table = Inputs.write(folder, Inputs.table(names));
        List<Placement> design = new ArrayList<>();
        Function<Path, Experiment> reader = file -> ExperimentReader.read(
                new InputSettings(table, null, null, new InputSettings.Sheet(file, null, null), Transform.NONE),
                new Workers(1),
                design::addAll);

        Optional<Experiment> read = attempt(sheet.toString().getBytes(UTF_8), reader);
        ByteArrayOutputStream written = new ByteArrayOutputStream();
        DesignTable.of(design).writeTo(written);

        read.ifPresent(
                first -> assertThat(attempt(written.toByteArray(), reader).map(ReaderPropertiesTest::samples))
                        .as(sheet + "\n" + written.toString(UTF_8))
                        .contains(samples(first)));
    }

    private static List<List<Sample>> samples(Experiment experiment) {
        return experiment.series().stream()
                .map(series -> series.course().sampling().samples())
                .toList();
    }

    @Property(seed = "8", tries = 5)
    void numbersAreExactInTablesLongEnoughToBeReadAhead(@ForAll Random random) {
        List<String> cells = IntStream.range(0, 80_000)
                .mapToObj(_ -> BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(20)))
                .map(number -> random.nextInt(4) == 0 ? number.toString() : number.toPlainString())
                .toList();
        StringBuilder table = new StringBuilder("gene\t0\t1\t2\t3");
        for (int i = 0; i < cells.size(); i++) {
            table.append(i % 4 == 0 ? "\ng" + i + "\t" : "\t").append(cells.get(i));
        }
        assertThat(untransformed(Inputs.write(folder, table.toString()))
                        .series()
                        .getFirst()
                        .course()
                        .values())
                .isEqualTo(cells.stream().mapToDouble(Double::parseDouble).toArray());
        // The earlier of two faults is reported, though the other thread meets the later one first.
        Inputs.assertThatRefusal(() -> Inputs.read(Inputs.write(folder, table + "x\n" + "\t".repeat(Limits.COLUMNS))))
                .contains("line 20001, column 5");
    }

    @Property(seed = "6", tries = 100)
    void theOrderOfColumnsChangesNothing(@ForAll Random random) {
        String table = Inputs.table(
                random.nextBoolean()
                        ? List.of("0", "0", "0", "3", "3", "6", "9", "9")
                        : List.of("b_0", "b_2", "b_4", "b_8", "a_0", "a_2", "a_4", "a_6"));
        List<Integer> order =
                new ArrayList<>(IntStream.rangeClosed(1, 8).boxed().toList());
        Collections.shuffle(order, random);
        order.addFirst(0);
        String shuffled = table.lines()
                .map(line -> line.split("\t", -1))
                .map(cells -> order.stream().map(i -> cells[i]).collect(Collectors.joining("\t")))
                .collect(Collectors.joining("\n"));
        assertSameData(Inputs.read(Inputs.write(folder, shuffled)), Inputs.read(Inputs.write(folder, table)));
    }

    @Property(seed = "7", tries = 200)
    void aRankingComesBackAsItWasWritten(@ForAll Random random) throws IOException {
        String letters = "=+-@'\",;#aZ9é";
        List<String> genes = IntStream.range(0, 20)
                .mapToObj(_ -> random.ints(random.nextInt(1, 5), 0, letters.length())
                        .mapToObj(i -> letters.substring(i, i + 1))
                        .collect(Collectors.joining()))
                .toList();
        double[] scores = random.longs(20).mapToDouble(Double::longBitsToDouble).toArray();
        scores[3] = Double.NaN;
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new Table(20)
                .integer("rank", i -> i + 1)
                .text("gene", genes::get)
                .number("score", i -> scores[i])
                .writeTo(bytes);
        assertThat(bytes.toString(UTF_8)).doesNotContainPattern("(?m)^\\d+\t\"?[-=+@]");
        GeneLists.Ranked read = GeneLists.readRanking(Inputs.write(folder, bytes.toByteArray()));
        assertThat(read.genes()).isEqualTo(genes);
        assertThat(read.scores()).isEqualTo(scores);
    }
}
