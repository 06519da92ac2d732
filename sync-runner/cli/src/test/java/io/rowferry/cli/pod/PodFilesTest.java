package io.rowferry.cli.pod;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.api.run.NamedConnection;
import io.rowferry.api.spec.ConnectionSpec;
import io.rowferry.testkit.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PodFilesTest {
    @Test
    void theMaskKeyIsReadWithoutItsLastNewline(@TempDir Path folder) throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve("source")).resolve("mask-key"), "random\n");
        PodFiles files = new PodFiles();
        files.connections = folder;
        ConnectionSpec spec =
                Yaml.parse("type: sqlite, database: a, maskKey: {secretName: masks}", ConnectionSpec.class);
        assertThat(files.endpoint("source", new NamedConnection("shop", spec)).maskKey())
                .isEqualTo("random");
    }
}
