package org.kmrank;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("org.kmrank");

    private static final List<String> LAYERS = List.of("""
            text stats data prepare model engine engine.check
            engine.cpu.simd engine.cpu.em engine.cpu.score engine.pairs engine.cpu.pairs engine.cpu
            engine.cuda.runtime engine.cuda.em engine.cuda.score engine.cuda.pairs engine.cuda
            io.table io.design
            fit score quality curves rhythm regulators cluster rank compare connect simulate bench
            io io.results report api cli""".split("\\s+"));

    /** Programs know these by their package, which holds the table writers too. They lie before the reader. */
    private static final String BEFORE_THE_READER = "org\\.kmrank\\.io\\.(InputSettings|Content).*";

    @Test
    void aPackageUsesOnlyThoseBeforeIt() {
        List<String> packages =
                LAYERS.stream().map(layer -> "org.kmrank." + layer).toList();
        noClasses()
                .should()
                .resideOutsideOfPackages(packages.toArray(String[]::new))
                .check(SOURCE);
        for (int i = 0; i + 1 < packages.size(); i++) {
            noClasses()
                    .that()
                    .resideInAPackage(packages.get(i))
                    .should()
                    .dependOnClassesThat(resideInAnyPackage(
                                    packages.subList(i + 1, packages.size()).toArray(String[]::new))
                            .and(not(nameMatching(BEFORE_THE_READER))))
                    .allowEmptyShould(true)
                    .check(SOURCE);
        }
    }

    @Test
    void eachBackEndKeepsItsLibraryToItself() {
        confine("jcuda..", "org.kmrank.engine.cuda..");
        confine("jdk.incubator.vector..", "org.kmrank.engine.cpu..");
        confine("picocli..", "org.kmrank.cli");
    }

    private static void confine(String library, String home) {
        noClasses()
                .that()
                .resideOutsideOfPackage(home)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(SOURCE);
    }

    @Test
    void theHeapIsBudgetedInOnePlace() {
        noClasses()
                .that()
                .doNotHaveSimpleName("Heap")
                .should()
                .callMethod(Runtime.class, "maxMemory")
                .check(SOURCE);
    }

    @Test
    void theLibraryNeverPrintsOrExits() {
        noClasses()
                .that()
                .resideOutsideOfPackage("org.kmrank.cli")
                .should()
                .accessField(System.class, "out")
                .orShould()
                .accessField(System.class, "err")
                .orShould()
                .callMethod(System.class, "exit", int.class)
                .check(SOURCE);
    }
}
