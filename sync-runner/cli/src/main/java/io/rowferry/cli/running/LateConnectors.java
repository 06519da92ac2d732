package io.rowferry.cli.running;

import io.rowferry.engine.connector.Connector;
import io.rowferry.engine.connector.ConnectorProvider;
import io.rowferry.engine.connector.Connectors;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Loads the connectors that are not for databases on first use, from the folder {@code connectors} beside the runner's
 * jars. A JVM opens every jar on its class path while it starts, and a run between databases should not pay for these.
 */
final class LateConnectors {
    /** A run on a lake or on Parquet files loads about two thousand classes from these jars. */
    private static final Pattern MOST_USED = Pattern.compile("iceberg-|parquet-|avro|caffeine");

    private static final ClassLoader LOADER = loader();

    private LateConnectors() {}

    static Stream<ConnectorProvider> providers() {
        // Some of their libraries load their own parts through the thread's class loader.
        Thread.currentThread().setContextClassLoader(LOADER);
        return Connectors.providersIn(LOADER);
    }

    private static ClassLoader loader() {
        try {
            Path folder = Path.of(Connector.class
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .resolveSibling("connectors");
            List<Path> jars = new ArrayList<>();
            if (Files.isDirectory(folder)) {
                try (DirectoryStream<Path> found = Files.newDirectoryStream(folder, "*.jar")) {
                    found.forEach(jars::add);
                }
            }
            // A loader searches its jars in turn for each class, and a large one takes long to open.
            jars.sort(Comparator.comparing((Path jar) -> !jar.toFile().getName().startsWith("rowferry-"))
                    .thenComparing(
                            jar -> !MOST_USED.matcher(jar.toFile().getName()).lookingAt())
                    .thenComparingLong(jar -> jar.toFile().length()));
            URL[] urls = new URL[jars.size()];
            for (int i = 0; i < urls.length; i++) {
                urls[i] = jars.get(i).toUri().toURL();
            }
            return new URLClassLoader(urls, Connector.class.getClassLoader());
        } catch (IOException | URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}
