package io.rowferry.cli.command;

import io.rowferry.api.run.Json;
import io.rowferry.engine.connector.Connector;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.text.Normalizer;
import java.util.Comparator;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.ToIntFunction;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.postgresql.shaded.com.ongres.scram.client.ScramClient;
import org.postgresql.shaded.com.ongres.scram.common.exception.ScramException;
import picocli.CommandLine.Command;

/** Loads what runs need, with no server and no network, so that the launcher can archive the classes. */
@Command(hidden = true)
public final class WarmUp implements Callable<Integer> {
    private static final Pattern JARS =
            Pattern.compile("(postgresql|mysql-connector-j|HikariCP|rowferry-(engine|jdbc))-.*");
    private static final Pattern UNUSED = Pattern.compile(
            "META-INF/.*|.*(module-info|xdevapi|/x/|/xa/|/osgi/|/sspi/|/metrics/(?!IM)|/hibernate/|/otel/).*");
    private static final String MANIFEST = """
    {apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {username: a}, data: {password: YQ==}}
    ---
    apiVersion: rowferry.io/v1alpha1
    kind: SyncConnection
    metadata: {name: server}
    spec: {type: postgresql, host: unused.invalid, port: 1, database: d, credentials: {secretName: login}, tls: {mode: Disable}}
    ---
    apiVersion: rowferry.io/v1alpha1
    kind: SyncTask
    metadata: {name: unused}
    spec: {source: {connection: server, table: t}, target: {connection: file, table: unused, mode: Append}}
    ---
    apiVersion: rowferry.io/v1alpha1
    kind: SyncConnection
    metadata: {name: file}
    spec: {type: sqlite, database: %s, access: ReadWrite}
    ---
    apiVersion: rowferry.io/v1alpha1
    kind: SyncConnection
    metadata: {name: folder}
    spec: {type: file, root: %s, access: ReadWrite}
    ---
    apiVersion: rowferry.io/v1alpha1
    kind: BatchSyncTask
    metadata: {name: warm}
    spec:
      source: {connection: file}
      target: {connection: file, mode: Overwrite, key: [id]}
      schedule: {daily: {at: "02:00"}}
      mappings:
        - {name: a, source: {query: "SELECT 1 AS id, 1.5 AS v, 'a' AS t"}, target: {table: a}}
        - {name: b, source: {table: a}, target: {table: b, mode: Upsert}, incremental: {cursor: id}}
        - {name: c, source: {table: a}, target: {connection: folder, fileName: c.csv, key: []}}
        - {name: d, source: {connection: folder, path: c.csv}, target: {table: d}}
    ---
    apiVersion: rowferry.io/v1alpha1
    kind: SyncConnection
    metadata: {name: lake}
    spec: {type: iceberg, storage: folder, catalog: {type: Jdbc, uri: %s}, access: ReadWrite}
    ---
    apiVersion: rowferry.io/v1alpha1
    kind: BatchSyncTask
    metadata: {name: columnar}
    spec:
      source: {connection: file, table: a}
      mappings:
        - {name: parquet, target: {connection: folder, fileName: a.parquet, mode: Overwrite}}
        - {name: iceberg, target: {connection: lake, schema: s, mode: Upsert, key: [id]}}
    ---
    apiVersion: rowferry.io/v1alpha1
    kind: SyncConnection
    metadata: {name: copy}
    spec: {type: sqlite, database: %s, access: ReadWrite}
    ---
    apiVersion: rowferry.io/v1alpha1
    kind: BatchSyncTask
    metadata: {name: whole}
    spec:
      source: {connection: file}
      target: {connection: copy, mode: Overwrite, structure: Full}
      grouping: Together
      select: {include: ["?"]}
    """;

    private final ToIntFunction<String[]> rowferry;

    public WarmUp(ToIntFunction<String[]> rowferry) {
        this.rowferry = rowferry;
    }

    @Override
    public Integer call() throws IOException, GeneralSecurityException, ScramException {
        Path folder = Files.createTempDirectory("rowferry-warm-up");
        Path manifest = Files.writeString(
                folder.resolve("warm.yaml"),
                MANIFEST.formatted(
                        Json.write(Files.createFile(folder.resolve("warm.db")).toString()),
                        Json.write(folder.toString()),
                        Json.write("jdbc:sqlite:" + folder.resolve("catalog.db")),
                        Json.write(Files.createFile(folder.resolve("copy.db")).toString())));
        try {
            int status = 0;
            // A single task takes another path than several, without the queue.
            for (String words : List.of(
                    "run -o json --task warm",
                    "run --task warm",
                    "run --task warm-a",
                    "run --task columnar",
                    "run --task whole",
                    "run --task whole",
                    "plan --task warm",
                    "verify --task warm")) {
                status |= rowferry.applyAsInt(
                        Stream.concat(Stream.of(words.split(" ", -1)), Stream.of("-f", manifest.toString()))
                                .toArray(String[]::new));
            }
            loadDrivers();
            useWhatLoginsUse();
            return status;
        } finally {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    private static void loadDrivers() throws IOException {
        Path lib = Path.of(URI.create(Connector.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toString()))
                .resolveSibling("");
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(
                lib, jar -> JARS.matcher(String.valueOf(jar.getFileName())).matches())) {
            for (Path path : jars) {
                try (JarFile jar = new JarFile(path.toFile())) {
                    jar.stream()
                            .map(ZipEntry::getName)
                            .filter(name -> name.endsWith(".class")
                                    && !UNUSED.matcher(name).matches())
                            .forEach(name -> load(name.replace(".class", "").replace('/', '.')));
                }
            }
        }
    }

    private static void load(String name) {
        try {
            Class.forName(
                    name,
                    name.startsWith("io.rowferry") || name.startsWith("org.postgresql"),
                    WarmUp.class.getClassLoader());
        } catch (ClassNotFoundException | LinkageError e) {
            // This class belongs to a feature whose library is not installed.
        }
    }

    private static void useWhatLoginsUse() throws GeneralSecurityException, IOException, ScramException {
        ScramClient scram = ScramClient.builder()
                .advertisedMechanisms(List.of("SCRAM-SHA-256"))
                .username("a")
                .password("a".toCharArray())
                .nonceSupplier(() -> "nonce")
                .build();
        scram.clientFirstMessage();
        scram.serverFirstMessage("r=nonce1,s=c2FsdA==,i=4096");
        scram.clientFinalMessage();
        // The driver reads all its settings, and then stops at the missing socket factory, before it opens a socket.
        try (Connection none =
                DriverManager.getConnection("jdbc:postgresql://unused.invalid/d?socketFactory=none", "a", "a")) {
            throw new IllegalStateException("The driver has ignored its socketFactory");
        } catch (SQLException expected) {
            // That was the aim.
        }
        SSLEngine tls = SSLContext.getDefault().createSSLEngine();
        tls.setUseClientMode(true);
        tls.wrap(ByteBuffer.allocate(0), ByteBuffer.allocate(tls.getSession().getPacketBufferSize()));
        try (Socket socket = new Socket()) {
            socket.setTcpNoDelay(true);
        }
        var unused = Normalizer.normalize("é", Normalizer.Form.NFKC)
                + new GregorianCalendar().getTimeZone().getID();
    }
}
