package io.rowferry.api.validation;

import static java.util.Objects.requireNonNull;

import io.rowferry.api.failure.Reason;
import io.rowferry.api.spec.ConnectionSpec;
import io.rowferry.api.spec.ConnectionType;
import io.rowferry.api.spec.Credentials;
import io.rowferry.api.spec.Databases;
import io.rowferry.api.spec.MaskKey;
import io.rowferry.api.spec.Tls;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks a connection. The runner checks {@code properties}, since it knows the drivers. */
public final class ConnectionValidation {
    private static final Pattern HOST =
            Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.-]*|\\[[0-9A-Fa-f:.]+]|[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]*");
    private static final Pattern OBJECT_NAME = Pattern.compile("[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?");
    private static final Pattern KEY = Pattern.compile("[A-Za-z0-9._-]{1,253}");

    /** Each task of a batch asks about the same two connections. */
    private static final Map<ConnectionSpec, List<Problem>> CHECKED = Collections.synchronizedMap(new WeakHashMap<>());

    private ConnectionValidation() {}

    public static List<Problem> problems(ConnectionSpec spec) {
        return CHECKED.computeIfAbsent(spec, ConnectionValidation::check);
    }

    private static List<Problem> check(ConnectionSpec spec) {
        Optional<Problem> tooLarge = SizeLimits.problem(spec);
        if (tooLarge.isPresent()) {
            return List.of(tooLarge.get());
        }
        Findings found = new Findings();
        found.refuseIf(spec.type() == null, "type is missing. Give one, such as postgresql, mysql, sqlite or file.");
        DatabaseValidation.check(spec, found);
        found.refuseIf(
                spec.holdsFiles() && (spec.root() == null || spec.root().isBlank()),
                "root is missing. Give the folder that holds the files.");
        found.refuseIf(
                !spec.holdsFiles() && spec.root() != null, "root is for a connection that holds files. Remove it.");
        StoreValidation.check(spec, found);
        DocumentValidation.check(spec, found);
        LakeValidation.check(spec, found);
        if (spec.holdsFiles()) {
            found.refuseAny("is not for files").of("database", spec.database());
        }
        found.refuseIf(
                !spec.holdsFiles()
                        && !spec.holdsDocuments()
                        && spec.type() != ConnectionType.JDBC
                        && spec.type() != ConnectionType.HANA
                        && !spec.isLake()
                        && (spec.database() == null || spec.database().isBlank()),
                "database is missing. Give the database's name, or for sqlite the file's path.");
        found.refuseIf(spec.maxConnectionsOrDefault() < 1, "maxConnections must be 1 or more.");
        found.zone("timeZone", spec.timeZone());
        maskKey(spec.maskKey(), found);
        found.refuseIf(
                spec.zeroDates() != null && !Databases.hasDatabasesAsSchemas(spec.type()),
                "zeroDates is for mysql only, and its relatives. Set it on the connection that is read.");
        if (spec.type() == ConnectionType.SQLITE || spec.type() == ConnectionType.FILE) {
            found.refuseIf(
                    spec.host() != null || spec.port() != null || spec.credentials() != null || spec.tls() != null,
                    "A " + spec.type().word()
                            + " connection is a file or a folder. Remove host, port, credentials and tls.");
        } else if (Databases.isEmbedded(spec.type()) || spec.type() == ConnectionType.JDBC) {
            login(spec, found);
        } else if (spec.isLake()) {
            login(spec, found);
            authorities(spec, found);
        } else if (spec.type() != null) {
            server(spec, found);
        }
        return found.list();
    }

    /** What keeps the connection of this name from being a batch's source. */
    public static List<Problem> ofSource(String name, Function<String, @Nullable ConnectionSpec> known) {
        return Stream.concat(
                        named("source.connection", name, known.apply(name)).stream(),
                        LakeValidation.storageProblems(name, known, false).stream())
                .toList();
    }

    /** What is wrong with the connection that a field names; {@code spec} is null if there is none. */
    static List<Problem> named(String field, String name, @Nullable ConnectionSpec spec) {
        if (spec == null) {
            return List.of(Problem.connectionMissing(field, name));
        }
        return problems(spec).stream()
                .map(problem -> new Problem(
                        Reason.CONNECTION_INVALID,
                        "SyncConnection '" + name + "' (" + field + "): " + problem.message()))
                .toList();
    }

    private static void server(ConnectionSpec spec, Findings found) {
        String host = spec.host();
        found.refuseIf(
                host == null && !requireNonNull(spec.type()).isBucket(),
                "host is missing. Give the server's host name or address.");
        found.refuseIf(
                host != null && !HOST.matcher(host).matches(),
                "host is not a host name or an address. Give it without a scheme, login, port or path.");
        found.refuseIf(spec.portOrDefault() < 1 || spec.portOrDefault() > 65535, "port must be between 1 and 65535.");
        login(spec, found);
        authorities(spec, found);
    }

    private static void authorities(ConnectionSpec spec, Findings found) {
        Tls.Ca ca = spec.tls() == null ? null : spec.tls().ca();
        if (ca != null) {
            found.refuseIf(
                    (ca.secretName() == null) == (ca.configMapName() == null),
                    "tls.ca takes exactly one of secretName and configMapName.");
            matches("tls.ca.secretName", ca.secretName(), OBJECT_NAME, found);
            matches("tls.ca.configMapName", ca.configMapName(), OBJECT_NAME, found);
            matches("tls.ca.key", ca.key(), KEY, found);
            found.refuseIf(
                    spec.tlsModeOrDefault() == Tls.Mode.DISABLE || spec.tlsModeOrDefault() == Tls.Mode.REQUIRE,
                    "tls.ca is given, but this tls.mode checks no certificate. Use VerifyFull or VerifyCA, or remove tls.ca.");
        }
    }

    private static void maskKey(@Nullable MaskKey key, Findings found) {
        if (key != null) {
            found.refuseIf(
                    key.secretName() == null, "maskKey.secretName is missing. Name the Secret that holds the key.");
            matches("maskKey.secretName", key.secretName(), OBJECT_NAME, found);
            matches("maskKey.key", key.key(), KEY, found);
        }
    }

    private static void matches(String field, @Nullable String value, Pattern form, Findings found) {
        found.refuseIf(
                value != null && !form.matcher(value).matches(),
                field + " '" + value + "' is not a name that Kubernetes allows. Correct it.");
    }

    private static void login(ConnectionSpec spec, Findings found) {
        Credentials login = spec.credentials();
        if (login != null) {
            found.refuseIf(
                    login.secretName() == null,
                    "credentials.secretName is missing. Name the Secret that holds the login.");
            matches("credentials.secretName", login.secretName(), OBJECT_NAME, found);
            matches("credentials.usernameKey", login.usernameKey(), KEY, found);
            matches("credentials.passwordKey", login.passwordKey(), KEY, found);
            matches("credentials.privateKeyKey", login.privateKeyKey(), KEY, found);
        }
    }
}
