package io.rowferry.api;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.rowferry.api.spec.BatchSpec;
import io.rowferry.api.spec.Mapping;
import io.rowferry.api.spec.TaskSpec;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ApiArchitectureTest {
    private static final JavaClasses API = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.rowferry.api");

    @Test
    void onlyTheResourceClassesLoadFabric8() {
        classes()
                .that()
                .resideOutsideOfPackage("..api.resource")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("java..", "com.fasterxml.jackson..", "org.jspecify..", "io.rowferry.api..")
                .check(API);
        classes()
                .that()
                .resideInAPackage("..api.resource")
                .should()
                .onlyHaveDependentClassesThat()
                .resideInAPackage("..api.resource")
                .check(API);
    }

    @Test
    void thePackagesHaveNoCycle() {
        slices().matching("io.rowferry.api.(*)..").should().beFreeOfCycles().check(API);
    }

    @Test
    void aBatchAndAMappingTakeEveryFieldOfATask() {
        assertThat(fields(BatchSpec.class)).containsAll(fields(TaskSpec.class));
        List<String> ofOneTable = fields(TaskSpec.class).stream()
                .filter(field -> !field.contains("select") && !field.contains("mappings"))
                .toList();
        assertThat(fields(Mapping.class)).containsAll(ofOneTable).hasSize(ofOneTable.size() + 1);
    }

    private static List<String> fields(Class<?> type) {
        return Arrays.stream(type.getRecordComponents())
                .map(RecordComponent::toString)
                .toList();
    }
}
