package io.rowferry.testkit.contract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Looks at the files below a folder, for the targets that store files. */
public record StoredFiles(Path root) {
    /** The files whose paths from the root match the regular expression, in order. */
    public List<Path> matching(String pattern) {
        try (Stream<Path> all = Files.walk(root)) {
            return all.filter(file -> Files.isRegularFile(file)
                            && root.relativize(file).toString().matches(pattern))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The contents of those files, with a character for each byte. */
    public String text(String pattern) {
        StringBuilder text = new StringBuilder();
        for (Path file : matching(pattern)) {
            try {
                text.append(Files.readString(file, ISO_8859_1));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return text.toString();
    }
}
