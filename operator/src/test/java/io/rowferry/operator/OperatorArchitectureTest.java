package io.rowferry.operator;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class OperatorArchitectureTest {
    private static final JavaClasses OPERATOR = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.rowferry.operator");

    @Test
    void theOperatorOpensNoDatabaseAndReadsNoSecret() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "java.sql..", "javax.sql..", "io.rowferry.engine..", "io.rowferry.jdbc..", "io.rowferry.cli..")
                .check(OPERATOR);
        noClasses().should().dependOnClassesThat().belongToAnyOf(Secret.class).check(OPERATOR);
    }

    @Test
    void schedulingAndAdmissionKnowNothingOfKubernetes() {
        classes()
                .that()
                .resideInAnyPackage("..operator.runs", "..operator.admission")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "java..",
                        "org.jspecify..",
                        "com.fasterxml.jackson..",
                        "io.rowferry.api..",
                        "..operator.runs",
                        "..operator.admission")
                .check(OPERATOR);
    }

    @Test
    void whatBuildsPodsCallsNoApi() {
        noClasses()
                .that()
                .resideInAPackage("..operator.pods")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(KubernetesClient.class)
                .check(OPERATOR);
    }

    @Test
    void timeComesFromAClock() {
        noClasses().should().callMethod(Instant.class, "now").check(OPERATOR);
    }

    @Test
    void thePackagesHaveNoCycle() {
        slices().matching("io.rowferry.operator.(*)..")
                .should()
                .beFreeOfCycles()
                .check(OPERATOR);
    }
}
