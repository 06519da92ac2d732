package io.rowferry.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowferry.engine.connector.Endpoint;
import io.rowferry.testkit.Endpoints;
import io.rowferry.testkit.Sql;
import io.rowferry.testkit.Sync;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A test with a folder to read, one to write, and a SQLite database. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class WithFiles {
    static final String CLEAN = "{\"id\":1,\"amount\":1234.5,\"day\":\"2026-03-08\"}\n";

    @TempDir
    Path folder;

    Endpoint in() {
        return Endpoints.folder(folder.resolve("in"));
    }

    Endpoint out() {
        return Endpoints.folder(folder.resolve("out"));
    }

    Endpoint database() {
        return Endpoints.of("type: sqlite, database: '" + folder.resolve("db") + "'", null, null);
    }

    List<String> sql(String... script) throws SQLException {
        return Sql.script("jdbc:sqlite:" + folder.resolve("db"), script);
    }

    Path given(String path, String text) throws IOException {
        return given(path, text.getBytes(UTF_8));
    }

    Path given(String path, byte[] bytes) throws IOException {
        Path file = folder.resolve("in/" + path);
        Files.createDirectories(file.getParent());
        return Files.write(file, bytes);
    }

    /** What a reader who passes over Rowferry's own folder sees. */
    List<String> written() throws IOException {
        try (Stream<Path> files = Files.walk(folder.resolve("out"))) {
            return files.filter(Files::isRegularFile)
                    .map(file -> folder.resolve("out").relativize(file).toString())
                    .filter(path -> !path.contains("_rowferry/"))
                    .sorted()
                    .toList();
        }
    }

    String own(String name) throws IOException {
        StringBuilder text = new StringBuilder();
        try (Stream<Path> files = Files.walk(folder.resolve("out"))) {
            for (Path file : files.filter(path -> path.getFileName().toString().matches(name))
                    .toList()) {
                text.append(Files.readString(file, ISO_8859_1));
            }
        }
        return text.toString();
    }

    /** A copy to JSON Lines, which shows types and NULLs. */
    Sync read(String source) {
        return Sync.of(in(), source, out(), "fileName: t.jsonl, mode: Overwrite");
    }

    String rows(String source) throws IOException {
        read(source).copies();
        return Files.readString(folder.resolve("out/t.jsonl"));
    }
}
