package io.rowferry.streams;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.api.spec.ConnectionSpec;
import io.rowferry.api.spec.TaskSpec;
import io.rowferry.api.validation.Problem;
import io.rowferry.api.validation.TaskValidation;
import io.rowferry.testkit.Yaml;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValidationTest {
    private static final String POSTGRES = "type: postgresql, host: h, database: d, access: ReadWrite";

    private static String problems(String task, String from, String to) {
        return TaskValidation.problems(
                        Yaml.parse(task, TaskSpec.class),
                        Yaml.parse(from, ConnectionSpec.class),
                        Yaml.parse(to, ConnectionSpec.class))
                .stream()
                .map(Problem::message)
                .collect(joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
        kafka, database: d; table: t; Append; check: Count; database is not for
        kafka, credentials: {secretName: s}; table: t; Append; check: Count; saslMechanism is missing
        kafka, saslMechanism: PLAIN; table: t; Append; check: Count; credentials is missing
        elasticsearch, saslMechanism: PLAIN; table: t; Append; check: Count; is for kafka
        kafka; query: q; Append, table: t; check: Count; source.query is not for
        kafka; table: 'a*'; Append; check: Count; not the name of a topic
        kafka; table: t, schema: s; Append; check: Count; source.schema is not for
        kafka; table: t, splitBy: a; Append; check: Count; source.splitBy is not for
        kafka; table: t; Append; runLog: Source; needs a database
        kafka; table: t; Append; columns: {map: [{expression: a, to: b}]}; needs a database
        kafka; table: t; Append; incremental: {cursor: a}; incremental.cursor is not for
        kafka; table: t; Append; incremental: {files: {}}; incremental.files is for
        kafka; table: t; Append; incremental: {initialValue: '12'}; is not a time
        kafka; table: t; Upsert; incremental: {maxRowsPerRun: 5}; out of order
        kafka; table: t; Overwrite; incremental: {maxRowsPerRun: 5}; not for an Overwrite
        kafka; table: t; Upsert, deleteMissing: true; check: Count; tombstones
        kafka; table: t, where: 'a = ${bizdate}'; Append; check: Count; no time variable
        kafka; table: t; Append; schedule: {daily: {at: '02:00'}, selfDependency: Parallel}; cannot be Parallel
        elasticsearch; table: 'logs-*'; Append; check: Count; use an alias
        elasticsearch; table: _all; Append; check: Count; use an alias
        elasticsearch; table: t; Upsert; incremental: {cursor: a}; not for an index
        """)
    void whatCannotWorkIsRefused(String type, String source, String mode, String rest, String words) {
        assertThat(problems(
                        "source: {connection: a, " + source + "}, target: {connection: b, mode: " + mode + "}, " + rest,
                        "host: h, type: " + type,
                        POSTGRES))
                .contains(words);
    }

    @ParameterizedTest
    @ValueSource(strings = {"kafka", "elasticsearch"})
    void neitherIsATarget(String type) {
        assertThat(problems(
                        "source: {connection: a, table: t}, target: {connection: b, mode: Append}",
                        POSTGRES,
                        "host: h, access: ReadWrite, type: " + type))
                .contains("can only be read");
    }
}
