package org.kmrank.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Starts real JVMs through the launcher. Each says which it is when it names its back end. */
@EnabledOnOs(OS.LINUX)
class LauncherTest {
    private static final String BRIEF = "scalar code";
    private static final String FULL = "-bit vectors";

    @TempDir
    static Path folder;

    /** The real jar is made after the tests, so this one points at their class path. */
    @BeforeAll
    static void install() throws IOException {
        Manifest manifest = new Manifest();
        Attributes fields = manifest.getMainAttributes();
        fields.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        fields.put(Attributes.Name.MAIN_CLASS, Kmrank.class.getName());
        fields.putValue("Enable-Native-Access", "ALL-UNNAMED");
        fields.put(
                Attributes.Name.CLASS_PATH,
                Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                        .map(entry -> Path.of(entry).toUri().toString())
                        .collect(Collectors.joining(" ")));
        new JarOutputStream(Files.newOutputStream(folder.resolve("kmrank.jar")), manifest).close();
        Files.writeString(
                folder.resolve("small table.tsv"),
                Outcome.of("simulate --scenario modules --genes 40 --time-points 10 --missing 0.03")
                        .succeeded()
                        .out());
    }

    private static Outcome launch(String script) throws Exception {
        String launcher = Path.of("scripts/launch").toAbsolutePath().toString();
        return Outcome.ofScript(folder, """
                        unset CLASSPATH
                        kmrank() { '%s' "${KMRANK_START:-auto}" "$PWD/kmrank.jar" "$@"; }
                        # The full JVM's notes pass through a filter, which a pipe waits for.
                        set -o pipefail
                        { { %s; } 2>&1 >&3 | cat >&2; } 3>&1
                        """.formatted(launcher, script)).succeeded();
    }

    @Test
    void smallWorkIsBriefWhateverTheOrderOfItsArgumentsOrThePackingOfItsTable() throws Exception {
        Outcome last = launch("kmrank rank 'small table.tsv' --seed 1");
        Outcome first = launch("gzip <'small table.tsv' >small.gz; kmrank rank --seed 1 small.gz");

        assertThat(last.err()).contains(BRIEF);
        assertThat(first.err()).contains(BRIEF);
        assertThat(first.out()).hasLineCount(41).isEqualTo(last.out());
    }

    @Test
    void heavyWorkStartsAgainAndSaysEverythingOnce() throws Exception {
        Outcome wide = launch("kmrank simulate --genes 12 --time-points 300 >wide.tsv; kmrank dimension wide.tsv");
        Outcome laden = launch("kmrank simulate --genes 600 --time-points 4 >tall.tsv; "
                + "kmrank fit tall.tsv --dimension 1 --innovation dense --max-iterations 1 --restarts 10");

        assertThat(wide.err()).contains(FULL).doesNotContain(BRIEF, "incubator");
        assertThat(laden.err()).contains(FULL);
        assertThat(laden.err().lines()).hasSizeGreaterThan(1).doesNotHaveDuplicates();
    }

    @Test
    void aPipeIsReadOnceAndGivesTheSameBytes() throws Exception {
        String expected = Outcome.of("rank", folder.resolve("small table.tsv")).out();

        for (String script : List.of("cat 'small table.tsv' | kmrank rank -", "kmrank rank <(cat 'small table.tsv')")) {
            Outcome piped = launch(script);

            assertThat(piped.err()).contains(FULL);
            assertThat(piped.out()).hasLineCount(41).isEqualTo(expected);
        }
    }

    @Test
    void aScanIsRepeatedByteForByteInTheOtherJvm() throws Exception {
        Outcome outcome = launch("""
                kmrank -q connect 'small table.tsv' --all -o scan
                KMRANK_START=brief kmrank repeat scan -o again
                cmp scan/report.html again/report.html""");

        assertThat(folder.resolve("scan/run.json")).content().contains(FULL);
        assertThat(outcome.err()).contains(BRIEF, "byte for byte");
    }

    @Test
    void aPathBeyondAsciiIsFoundInTheCLocaleAndAfterASecondStart() throws Exception {
        Outcome outcome = launch("""
                name=$'donn\\xc3\\xa9es'
                unset LC_ALL LC_CTYPE
                export LANG=C
                cp 'small table.tsv' "$name.tsv"
                kmrank dimension "$name.tsv"
                LANG=xx_XX.UTF-8 kmrank dimension - -o "$name" <"$name.tsv"
                test -s "$name/dimension.tsv\"""");

        assertThat(outcome.err()).contains(BRIEF, FULL);
    }

    @Test
    void everyClassThatTheJvmOptionsNameExists() throws IOException {
        List<String> classes = new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests()).importPackages("org.kmrank").stream()
                        .map(JavaClass::getName)
                        .toList();
        List<String> patterns = Pattern.compile("org\\.kmrank[^:,\\s]*")
                .matcher(Files.readString(Path.of("scripts/jvm.options")))
                .results()
                .map(MatchResult::group)
                .toList();

        assertThat(patterns).isNotEmpty();
        for (String pattern : patterns) {
            String regex = pattern.replace(".", "\\.").replace("*", ".*");
            assertThat(classes).as(pattern).anyMatch(name -> name.matches(regex));
        }
    }
}
