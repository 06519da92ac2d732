package io.rowferry.cli.datax;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where DataX was lax without being asked, an imported task has Rowferry's default, and a comment tells the way back. */
class ImportDefaultsTest {
    private static final String URL = "jdbc:mysql://db/shop";

    @TempDir
    Path folder;

    private DataxJobs.Result imported(String tables, String read, String setting, String... options) {
        return new DataxJobs(folder)
                .add(
                        "a",
                        DataxJobs.end("mysqlreader", URL, "table: [" + tables + "]", read),
                        DataxJobs.end("postgresqlwriter", "jdbc:postgresql://dw/dw", "table: ['t']", ""),
                        setting)
                .imported(options);
    }

    @Test
    void aJobThatSaysNothingGetsTheSafeDefaults() {
        DataxJobs.Result result = imported("'t'", "splitPk: 'id'", "");
        assertThat(result.task().toString()).doesNotContain("dirtyRows", "PerSplit");
        assertThat(result.ofKind("SyncConnection"))
                .hasSize(2)
                .allMatch(connection -> connection.at("/spec/tls/mode").asText().equals("VerifyFull"))
                .noneMatch(connection -> connection.path("spec").has("zeroDates"));
        assertThat(result.yaml())
                .contains(
                        "channel.dirtyRows: {max: -1}",
                        "--tls Disable",
                        "zeroDates: AsNull",
                        "source.snapshot: PerSplit");
    }

    @Test
    void aParameterWithoutAValueDoesNotRunAsAPlaceholder() {
        DataxJobs.Result result = imported("'t'", "where: \"region = '$region'\"", "");
        assertThat(result.task().has("variables")).isFalse();
        assertThat(result.yaml()).contains("variables.region");
    }

    @Test
    void aModeThatChangesWhatTheJobsSqlMeansIsNotPassedOver() {
        String session = "session: [\"set session sql_mode='ANSI'\"], ";
        assertThat(imported("'t'", session + "where: 'a || b = c'", "").messages())
                .contains("sql_mode", "Imported 0");
        assertThat(imported("'t'", session + "where: 'a = c'", "").status()).isZero();
    }

    @Test
    void aHugeJobIsRefusedInWords() {
        assertThat(imported("'t'", "where: '" + "x".repeat(3 << 20) + "'", "").messages())
                .contains("larger than 2 MiB");
        assertThat(imported("'t'", "where: '" + "x".repeat(1 << 20) + "'", "").messages())
                .contains("where has a text of more than");
        assertThat(imported("'t'", "column: [" + "'c',".repeat(100_000) + "]", "")
                        .messages())
                .contains("column has more than 10000 entries");
        assertThat(imported("'t[0-9999]',".repeat(9000), "", "").messages()).contains("more than 5000 tables");
        assertThat(imported("'t[0-999]'", "where: '" + "x".repeat(100_000) + "'", "")
                        .messages())
                .contains("for 1000 tables");
        assertThat(imported("'t'", "", "speed: {byte: 1e999999999}").messages()).contains("too many digits");
    }
}
