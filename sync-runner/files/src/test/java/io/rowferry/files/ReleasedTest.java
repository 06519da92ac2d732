package io.rowferry.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.api.run.RunReport;
import io.rowferry.testkit.Sync;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Goes on from the folders in {@code src/test/released}, which are as each release left them. Never edit those. */
class ReleasedTest extends WithFiles {
    private static final String FIRST_SLOT = "2027-01-02T00:00:00Z";

    private Sync append() {
        return Sync.of(in(), "path: '*.csv'", out(), "mode: Append, fileName: all.csv, partitionBy: [region]")
                .with("incremental: {files: {minAge: 0s}}");
    }

    private void restore(String release) throws IOException {
        Path released = Path.of("src/test/released", release);
        try (Stream<Path> files = Files.walk(released)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path copy = folder.resolve(released.relativize(file));
                Files.createDirectories(copy.getParent());
                Files.copy(file, copy);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = "0.1.0")
    void loadedFilesStayLoadedAndWrittenOnesKeepTheirTypes(String release) throws Exception {
        restore(release);
        given("b.csv", "id,region,amount,at,note\n3,eu,7.25,2027-01-02 08:00:00,new\n");
        assertThat(append().slot(FIRST_SLOT).result()).isEqualTo(RunReport.Result.ALREADY_DONE);
        assertThat(Sync.succeeded(append().slot("2027-01-03T00:00:00Z")).rowsWritten())
                .isEqualTo(1);
        assertThat(written()).containsExactly("region=eu/all.csv", "region=eu/all_000002.csv", "region=us/all.csv");
        assertThat(own("runs.log").lines()).hasSize(2);
        // Without the manifest, the note 42 would be taken for a number.
        Sync.of(out(), "path: region=us/all.csv", in(), "mode: Overwrite, fileName: us.jsonl")
                .succeeds();
        assertThat(folder.resolve("in/us.jsonl"))
                .hasContent("{\"id\":2,\"amount\":20.00,\"at\":null,\"note\":\"42\",\"region\":\"us\"}");
        assertThat(append().differences()).isEmpty();
    }

    @Test
    void aManifestOfANewerReleaseIsRefused() throws Exception {
        restore("0.1.0");
        try (Stream<Path> files = Files.walk(folder.resolve("out/_rowferry"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Files.writeString(file, Files.readString(file).replace("\"version\":1", "\"version\":99"));
            }
        }
        append().fails("NewerState", "Upgrade");
    }
}
