package io.rowferry.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A run's temporary files lose their names as soon as they are opened, so only this process's descriptors lead to them. */
public final class TemporaryFiles {
    private TemporaryFiles() {}

    /** What the open ones hold now, with a character for each byte. It needs Linux, as the test servers do. */
    public static String contents() {
        StringBuilder text = new StringBuilder();
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
            descriptors.forEach(descriptor -> text.append(contents(descriptor)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static String contents(Path descriptor) {
        try {
            Path file = Files.readSymbolicLink(descriptor);
            if (!file.toString().matches(".*/rowferry[^/]* \\(deleted\\)")) {
                return "";
            }
            String text = Files.readString(descriptor, ISO_8859_1);
            // Another thread may have closed the file, and given its number to another.
            return file.equals(Files.readSymbolicLink(descriptor)) ? text : "";
        } catch (IOException closedMeanwhile) {
            return "";
        }
    }
}
