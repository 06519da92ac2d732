package io.rowferry.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.testkit.Sync;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** {@code incremental.files} tells a file that was moved from a new delivery. */
class MovedFilesTest extends WithFiles {
    private Instant clock = Instant.parse("2026-01-01T00:00:00Z");

    private Sync load(String target) {
        return Sync.of(in(), "path: '**/*.csv'", database(), "table: t, " + target)
                .with("incremental: {files: {}}");
    }

    private void deliver(String path, String text) throws IOException {
        clock = clock.plusSeconds(60);
        Files.setLastModifiedTime(given(path, text), FileTime.from(clock));
    }

    private void move(String from, String to) throws IOException {
        Path target = folder.resolve("in/" + to);
        Files.createDirectories(target.getParent());
        Files.deleteIfExists(target);
        Files.move(folder.resolve("in/" + from), target);
    }

    @Test
    void aFileIsLoadedOnceWhereverItGoesAndWhateverItIsCalled() throws Exception {
        Sync task = load("mode: Append");
        deliver("inbox/a.csv", "id\n1\n");
        task.succeeds();
        move("inbox/a.csv", "done/a.csv");
        assertThat(task.counts()).isEqualTo("+0 -0");
        deliver("inbox/b.csv", "id\n2\n");
        assertThat(task.counts()).isEqualTo("+1 -0");
        move("done/a.csv", "archive/2026/first.csv");
        move("inbox/b.csv", "inbox/b-loaded.csv");
        assertThat(task.counts()).isEqualTo("+0 -0");
        assertThat(sql("SELECT id FROM t ORDER BY 1")).containsExactly("1", "2");
    }

    @Test
    void deliveriesWithEqualContentsAreAllLoaded() throws Exception {
        Sync task = load("mode: Append");
        deliver("a.csv", "id\n1\n");
        task.succeeds();
        Files.setLastModifiedTime(given("copy.csv", "id\n1\n"), FileTime.from(clock));
        assertThat(task.counts()).as("the first is still there").isEqualTo("+1 -0");
        Files.delete(folder.resolve("in/a.csv"));
        deliver("later/a.csv", "id\n1\n");
        assertThat(task.counts()).as("it has a time of its own").isEqualTo("+1 -0");
    }

    @Test
    void theNextDeliveryMayTakeTheNameOfOneThatWasMoved() throws Exception {
        Sync task = load("mode: Append");
        for (String id : new String[] {"1", "2", "2", "30"}) {
            deliver("orders.csv", "id\n" + id + "\n");
            assertThat(task.counts()).isEqualTo("+1 -0");
            move("orders.csv", "done/orders.csv");
        }
        assertThat(task.counts()).isEqualTo("+0 -0");
        assertThat(sql("SELECT id FROM t ORDER BY 1")).containsExactly("1", "2", "2", "30");
    }

    @Test
    void anOldFileThatIsMovedDoesNotUndoANewerOneInAnUpsert() throws Exception {
        Sync task = load("mode: Upsert, key: [id]");
        deliver("a.csv", "id,v\n1,old\n");
        task.succeeds();
        deliver("b.csv", "id,v\n1,new\n");
        task.succeeds();
        move("a.csv", "done/a.csv");
        task.succeeds();
        assertThat(sql("SELECT * FROM t")).containsExactly("1|new");
    }

    @Test
    void anEditInTheMiddleOfALargeLoadedFileIsNoticed() throws Exception {
        String half = ("x".repeat(999) + "\n").repeat(300);
        Sync task = load("mode: Append");
        deliver("a.csv", "v\n" + half + "a\n" + half);
        task.succeeds();
        deliver("a.csv", "v\n" + half + "a\n" + half);
        assertThat(task.counts()).isEqualTo("+0 -0");
        deliver("a.csv", "v\n" + half + "b\n" + half);
        task.fails("FullRefreshNeeded", "'a.csv' has changed");
    }
}
