package io.rowferry.cli.manifest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A manifest that is far too large is refused in words, and a large one below the limits is read. */
class HugeManifestsTest {
    private static final String HEAD = "---\napiVersion: rowferry.io/v1alpha1\nkind: ";
    private static final String CONNECTION =
            HEAD + "SyncConnection\nmetadata: {name: c}\nspec: {type: sqlite, database: x, access: ReadWrite}\n";

    @TempDir
    Path folder;

    private static String task(String more) {
        return HEAD
                + "SyncTask\nmetadata: {name: t}\nspec:\n  source: {connection: c, table: a}\n  target: {connection: c, table: b, mode: Append}\n  "
                + more + "\n";
    }

    private static String list(int count, String item) {
        return IntStream.range(0, count)
                .mapToObj(i -> item.replace("#", String.valueOf(i)))
                .collect(joining(",", "[", "]"));
    }

    private List<Task> load(String manifest) throws IOException {
        return Tasks.load(List.of(Files.writeString(folder.resolve("m.yaml"), CONNECTION + manifest)), null)
                .tasks();
    }

    private void refuses(String manifest, String words) throws IOException {
        assertThat(((Task.Refused) load(manifest).get(0)).report().message())
                .contains(words)
                .hasSizeLessThan(10_000);
    }

    @Test
    void aFileIsMeasuredBeforeItIsHeld() throws IOException {
        refuses("#" + "x".repeat(17 << 20), "larger than 16 MiB");
        refuses(task("columns: {exclude: [" + "a,".repeat(2_000_000) + "a]}"), "m.yaml:13 starts a list");
        refuses(
                IntStream.range(0, 1001)
                        .mapToObj(i -> "---\nmetadata: {namespace: n" + i + "}\n")
                        .collect(joining()),
                "1000 namespaces");
        refuses("---\n{}\n".repeat(10_001), "more than 10000 objects");
    }

    @Test
    void anAliasCountsAsMuchAsItStandsFor() throws IOException {
        refuses("---\na: &a " + "x".repeat(1 << 20) + "\nb: " + list(20, "*a"), "16777216 characters");
        refuses("---\na: &a {k: " + list(1000, "x") + "}\nb: " + list(1000, "{<<: *a}"), "500000 keys and values");
        refuses("---\na: &a {<<: *a}", "inside the value");
    }

    @Test
    void aTaskNamesTheFieldThatIsTooLarge() throws IOException {
        refuses(task("description: " + "x".repeat(8 << 20)), "the limit is 1048576");
        refuses(task("columns: {map: " + list(10_001, "{from: c#}") + "}"), "columns.map has 10001 entries");
        refuses(task("timeout: " + "0s".repeat(100_000)), "timeout has 200000 characters");
        refuses(task("columns: {map: " + list(10_000, "{to: c#}") + "}"), "columns.map[0] takes exactly one");
    }

    @Test
    void aBatchIsMeasuredByWhatItWouldExpandTo() throws IOException {
        String batch =
                task("columns: {map: " + list(9000, "{from: c#}") + "}\n  mappings: " + list(1000, "{name: m#}"));
        refuses(batch.replace("SyncTask", "BatchSyncTask"), "would inherit");
    }

    @Test
    void aLargeSecretAndALongQueryAreRead() throws IOException {
        String query = "SELECT '\uD83D\uDE00' FROM a WHERE id IN (" + "12345, ".repeat(50_000) + "1)";
        List<Task> tasks = load("---\nkind: Secret\ndata: {ca: " + "x".repeat(1_400_000) + "}\n"
                + task("").replace("table: a", "query: \"" + query + "\"").replace("\n", "\r\n"));
        assertThat(((Task.Ready) tasks.get(0)).run().spec().source().query()).isEqualTo(query);
    }
}
