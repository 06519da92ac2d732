package io.rowferry.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.api.run.RunReport;
import io.rowferry.testkit.Sql;
import io.rowferry.testkit.Sync;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a commit rewrites does not grow with the runs before it, or with the rows that a cursor remembers. */
class LongHistoryTest extends WithFiles {
    private static String slot(int run) {
        return Instant.parse("2027-01-01T00:00:00Z").plusSeconds(300L * run).toString();
    }

    private List<Path> stored(String folderOrName) throws IOException {
        try (Stream<Path> files = Files.walk(folder.resolve("out/_rowferry"))) {
            return files.filter(file -> Files.isRegularFile(file)
                            && (file.endsWith(folderOrName) || file.getParent().endsWith(folderOrName)))
                    .toList();
        }
    }

    @Test
    void anAppendsOldRunsAndFilesLeaveItsStateAndAreStillKnown() throws Exception {
        given("t.csv", "id,code\n1,\"\"\n");
        Sync append = Sync.of(in(), "path: t.csv", out(), "mode: Append, fileName: t.csv");
        for (int run = 0; run < 220; run++) {
            Sync.succeeded(append.slot(slot(run)));
        }
        assertThat(stored("state")).allMatch(state -> state.toFile().length() < 15_000);
        assertThat(own("manifest")).hasSizeLessThan(5_000).contains("t_000220.csv");
        assertThat(stored("parts")).hasSizeLessThan(5);
        assertThat(Stream.of(0, 99, 150, 219).map(run -> append.slot(slot(run)).result()))
                .containsOnly(RunReport.Result.ALREADY_DONE);
        assertThat(Sql.duckDb("SELECT count(*) FROM '" + folder.resolve("out") + "/*.csv'"))
                .containsExactly("220");

        Files.writeString(folder.resolve("out/t_000002.csv"), "id,code\n");
        Sync.of(out(), "path: t_000002.csv", in(), "mode: Append, fileName: back.csv")
                .fails("BadFile", "where Rowferry wrote");
        assertThat(append.refresh().rowsDeleted()).isEqualTo(219);
        assertThat(written()).containsExactly("t.csv");
    }

    @Test
    void theRowsThatACursorRemembersAreNotInTheState() throws Exception {
        sql(
                "CREATE TABLE t (id INTEGER, at TIMESTAMP)",
                "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 40000)"
                        + " INSERT INTO t SELECT i, datetime('now') FROM n");
        Sync append = Sync.of(database(), "table: t", out(), "mode: Append, fileName: t.csv")
                .with("incremental: {cursor: at}");
        append.succeeds();
        for (int run = 0; run < 3; run++) {
            sql("INSERT INTO t SELECT 0, max(at) FROM t");
            assertThat(append.succeeds().rowsWritten()).isEqualTo(1);
        }
        assertThat(stored("state")).allMatch(state -> state.toFile().length() < 10_000);
        assertThat(stored("parts"))
                .as("three for this run, and three for the last")
                .hasSize(6);
    }
}
