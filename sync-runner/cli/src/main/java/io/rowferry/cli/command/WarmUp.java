package io.rowferry.cli.command;

import io.rowferry.api.run.Json;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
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
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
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
    """;

    private final ToIntFunction<String[]> rowferry;

    public WarmUp(ToIntFunction<String[]> rowferry) {
        this.rowferry = rowferry;
    }

    @Override
    public Integer call() throws IOException, GeneralSecurityException {
        Path folder = Files.createTempDirectory("rowferry-warm-up");
        Path manifest = Files.writeString(
                folder.resolve("warm.yaml"),
                MANIFEST.formatted(
                        Json.write(Files.createFile(folder.resolve("warm.db")).toString()),
                        Json.write(folder.toString())));
        try {
            int status = 0;
            for (String words : List.of("run -o json", "run", "plan", "verify")) {
                status |= rowferry.applyAsInt(Stream.concat(
                                Stream.of(words.split(" ", -1)), Stream.of("--task", "warm", "-f", manifest.toString()))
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
        Path lib =
                Path.of(System.getProperty("java.class.path")).toAbsolutePath().resolveSibling("lib");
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

    private static void useWhatLoginsUse() throws GeneralSecurityException, IOException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                .generateSecret(new PBEKeySpec(new char[] {'a'}, new byte[1], 1, 256)));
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
