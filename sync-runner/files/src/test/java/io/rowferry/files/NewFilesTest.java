package io.rowferry.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.testkit.Sync;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** {@code incremental.files}. */
class NewFilesTest extends WithFiles {
    private Sync load(String target) {
        return Sync.of(in(), "path: '*.csv'", database(), "table: t, " + target).with("incremental: {files: {}}");
    }

    private void arrived(String path, String text, int minutesAgo) throws IOException {
        Files.setLastModifiedTime(
                given(path, text),
                java.nio.file.attribute.FileTime.from(Instant.now().minusSeconds(60L * minutesAgo)));
    }

    @Test
    void loadsEachFileOnceAndLeavesOneThatIsStillComing() throws Exception {
        Sync task = load("mode: Append");
        arrived("a.csv", "id\n1\n", 9);
        given("b.csv", "id\n\"2");
        assertThat(task.succeeds().rowsWritten()).isEqualTo(1);
        arrived("a.csv", "id\n1\n", 8);
        assertThat(task.succeeds().rowsWritten()).isZero();
        arrived("b.csv", "id\n2\n", 5);
        task.copies();
        assertThat(sql("SELECT id FROM t ORDER BY 1")).containsExactly("1", "2");

        arrived("a.csv", "id\n3\n", 4);
        task.fails("FullRefreshNeeded", "'a.csv' has changed");
        task.refresh();
        assertThat(task.succeeds().rowsWritten()).isZero();
        sql("DROP TABLE t");
        task.copies();
        assertThat(sql("SELECT id FROM t ORDER BY 1")).containsExactly("2", "3");
    }

    @Test
    void theFilesOfAFailedRunComeAgain() throws Exception {
        sql("CREATE TABLE t (id INTEGER)");
        arrived("a.csv", "id\n1\n", 9);
        arrived("b.csv", "id\nx\n", 9);
        load("mode: Append").fails("DirtyRows", "'id'");
        arrived("b.csv", "id\n2\n", 5);
        assertThat(load("mode: Append").copies().rowsWritten()).isEqualTo(2);
    }

    @Test
    void inAnUpsertTheNewerFileWins() throws Exception {
        arrived("b.csv", "id,v\n1,old\n2,kept\n", 9);
        arrived("a.csv", "id,v\n1,new\n", 5);
        load("mode: Upsert, key: [id]").succeeds();
        assertThat(sql("SELECT * FROM t ORDER BY 1")).containsExactly("1|new", "2|kept");
    }
}
