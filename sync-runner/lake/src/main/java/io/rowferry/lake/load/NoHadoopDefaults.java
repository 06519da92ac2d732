package io.rowferry.lake.load;

import java.io.IOException;
import java.net.URL;
import org.jspecify.annotations.Nullable;

/**
 * Hides Hadoop's configuration files. Iceberg makes a new configuration for each Parquet file, and parsing the defaults,
 * none of which concerns Parquet, takes longer than writing a small file.
 */
final class NoHadoopDefaults extends ClassLoader {
    private static final ClassLoader INSTANCE = new NoHadoopDefaults();

    interface Builder<T> {
        T build() throws IOException;
    }

    private NoHadoopDefaults() {
        super(NoHadoopDefaults.class.getClassLoader());
    }

    /** Hadoop looks for its files through the thread's class loader. */
    static <T> T build(Builder<T> writer) throws IOException {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(INSTANCE);
        try {
            return writer.build();
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    @Override
    public @Nullable URL getResource(String name) {
        return name.endsWith("-default.xml") || name.endsWith("-site.xml") ? null : super.getResource(name);
    }
}
