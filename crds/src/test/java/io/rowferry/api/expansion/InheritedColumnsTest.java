package io.rowferry.api.expansion;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.api.Specs;
import io.rowferry.api.spec.BatchSpec;
import io.rowferry.api.spec.Columns;
import io.rowferry.api.spec.TableName;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A mapping tailors its table's columns without losing what the batch withholds. */
class InheritedColumnsTest {
    private static final String HASH = "{expression: md5(email), to: email}";

    private static Expansion expand(String batch, String mapping) {
        return Expansion.of(
                "b",
                Specs.read(
                        "source: {connection: s}, select: {}, columns: {" + batch.replace("HASH", HASH)
                                + "}, mappings: [{source: {table: t}, columns: {" + mapping + "}}]",
                        BatchSpec.class),
                "main",
                List.of(new TableName("main", "t")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        map: [HASH]                   | map: [{from: a, to: b}]              | map: [HASH, {from: a, to: b}]
        map: [HASH, {from: a}]        | map: [{value: x, to: EMAIL}]         | map: [{value: x, to: EMAIL}, {from: a}]
        map: [HASH]                   | map: [{from: email}]                 | map: [{from: email}]
        map: [HASH]                   | map: []                              | excludeIfPresent: [email]
        map: [HASH], exclude: [pw]    | ''                                   | excludeIfPresent: [pw, email]
        map: [HASH, {from: a, to: b}] | exclude: [a]                         | map: [HASH], exclude: [a]
        map: [HASH]                   | excludeIfPresent: [email]            | excludeIfPresent: [email]
        exclude: [pw]                 | exclude: [], excludeIfPresent: []    | excludeIfPresent: [pw]
        excludeIfPresent: [pw]        | exclude: [a], excludeIfPresent: [b]  | exclude: [a], excludeIfPresent: [pw, b]
        match: Explicit, map: [HASH]  | ''                                   | match: Explicit, excludeIfPresent: [email]
        mask: [{name: a, with: Hash}] | mask: [{name: b, value: x}]          | mask: [{name: b, value: x}], maskIfPresent: [{name: a, with: Hash}]
        mask: [{name: a, with: Hash}] | ''                                   | maskIfPresent: [{name: a, with: Hash}]
        names: Lower                  | exclude: [a]                         | names: Lower, exclude: [a]
        """)
    void aMappingsColumnsAreMergedWithTheBatchs(String batch, String mapping, String task) {
        assertThat(expand(batch, mapping).tasks().get("b-t").columns())
                .isEqualTo(Specs.read(task.replace("HASH", HASH), Columns.class));
    }

    @ParameterizedTest
    @ValueSource(strings = {"{from: email, to: contact}", "{from: Email, type: text}"})
    void aHiddenColumnIsNotCopiedInClearByARenameOrAType(String entry) {
        Expansion expansion = expand("map: [HASH]", "map: [" + entry + "]");
        assertThat(expansion.tasks()).isEmpty();
        assertThat(expansion.problems().get(0).message()).contains("mappings[0].columns.map", "in clear");
    }

    @Test
    void selectDoesNotCopyATableThatAMappingMeantToProtect() {
        Expansion expansion = Expansion.of(
                "b",
                Specs.read(
                        "source: {connection: s}, select: {}, mappings: [{source: {table: Users}, columns: {exclude: [pw]}}]",
                        BatchSpec.class),
                "main",
                List.of(new TableName("main", "users"), new TableName("main", "other")));
        assertThat(expansion.tasks()).containsOnlyKeys("b-other");
        assertThat(expansion.problems().get(0).message()).contains("mappings[0].source.table");
    }
}
