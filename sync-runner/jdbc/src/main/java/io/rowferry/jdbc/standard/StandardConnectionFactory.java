package io.rowferry.jdbc.standard;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.rowferry.api.failure.Reason;
import io.rowferry.api.run.Json;
import io.rowferry.api.spec.ConnectionSpec;
import io.rowferry.engine.connector.Endpoint;
import io.rowferry.engine.failure.Failure;
import io.rowferry.jdbc.dialect.AuthorityFiles;
import io.rowferry.jdbc.dialect.ConnectionFactory;
import io.rowferry.jdbc.dialect.DriverSettings;
import io.rowferry.jdbc.dialect.Errors;
import io.rowferry.jdbc.dialect.Pool;
import io.rowferry.jdbc.dialect.Role;
import io.rowferry.jdbc.dialect.SessionMonitor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Connects as a profile says. */
final class StandardConnectionFactory implements ConnectionFactory {
    private final Endpoint endpoint;
    private final ConnectionSpec spec;
    private final DialectProfile profile;
    private final Map<String, String> chosen;

    StandardConnectionFactory(Endpoint endpoint, DialectProfile profile) {
        this.endpoint = endpoint;
        this.spec = endpoint.spec();
        this.profile = profile;
        chosen = endpoint.properties(Set.copyOf(profile.allow()));
    }

    @Override
    public Connection connect(Role role) throws SQLException {
        Map<String, String> values = new HashMap<>(
                Map.of("database", requireNonNullElse(spec.database(), ""), "url", requireNonNullElse(spec.url(), "")));
        List<String> settings = new ArrayList<>(profile.properties());
        Template url = profile.url();
        if (profile.file().isPresent()) {
            url = file(role, values, settings);
        } else if (spec.host() != null) {
            values.putAll(Map.of(
                    "address", endpoint.address(), "host", spec.host(), "port", String.valueOf(spec.portOrDefault())));
            settings.addAll(tls(values));
        }
        settings.removeIf(setting -> spec.database() == null && setting.contains("{database}"));
        Properties properties = new Properties();
        properties.putAll(chosen);
        settings.forEach(setting ->
                properties.setProperty(setting.split("=", 2)[0], new Template(setting.split("=", 2)[1]).fill(values)));
        if (spec.credentials() != null || endpoint.username() != null) {
            DriverSettings.login(endpoint, properties);
        }
        if (properties.remove("url") instanceof String replacement) {
            url = new Template(replacement);
        }
        String driver = requireNonNullElse(spec.driverClass(), profile.driver());
        Connection connection =
                Drivers.find(profile, driver).connect(url.fill(values) + options(properties), properties);
        if (connection == null) {
            throw new Failure(
                    Reason.INVALID_SPEC, driver + " does not take the connection's url. Correct one of the two.");
        }
        try (Statement statement = connection.createStatement()) {
            for (String setting : Stream.concat(profile.session().stream(), profile.sessionOwn().stream())
                    .toList()) {
                statement.execute(setting);
            }
            return !profile.sqlRefused().isEmpty() ? Confinement.around(connection, profile) : connection;
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    /** For a driver that reads its settings from the URL alone. The login stays out of it. */
    private String options(Properties properties) {
        StringBuilder options = new StringBuilder();
        for (String name :
                profile.urlOption().isPresent() ? new TreeSet<>(properties.stringPropertyNames()) : Set.<String>of()) {
            if (!name.equals("user") && !name.equals("password")) {
                if (!properties.getProperty(name).matches("[\\w./-]*")) {
                    throw new Failure(
                            Reason.INVALID_SPEC, "properties." + name + " may hold only letters, digits and . / - _");
                }
                options.append(profile.urlOption().fill(Map.of("name", name, "value", properties.remove(name))));
            }
        }
        return options.toString();
    }

    /** Only a run's target creates a missing database. A plan looks at an empty one in memory. */
    private Template file(Role role, Map<String, String> values, List<String> settings) {
        String suffix = profile.file().fill(Map.of("database", ""));
        Path path = Path.of(requireNonNull(spec.database()).replaceFirst(Pattern.quote(suffix) + "$", ""))
                .toAbsolutePath()
                .normalize();
        values.put("database", path.toString());
        if (Files.exists(Path.of(path + suffix))) {
            return profile.url();
        }
        if (role == Role.SOURCE || !Files.isDirectory(path.resolve("..").normalize())) {
            throw new Failure(
                    Reason.DATABASE_MISSING,
                    (role == Role.SOURCE ? "there is no file " : "no file can be made at ") + path + suffix
                            + ". Correct the connection's database; a relative path starts at the working directory.");
        }
        settings.addAll(profile.fileCreate());
        return role == Role.TARGET ? profile.url() : profile.urlMemory();
    }

    /** Returns the TLS settings. A mode that the driver cannot enforce is refused, and never weakened. */
    private List<String> tls(Map<String, String> values) {
        String mode = Json.MAPPER.convertValue(spec.tlsModeOrDefault(), String.class);
        if (!profile.tlsModes().contains(mode)) {
            throw new Failure(
                    Reason.INVALID_SPEC,
                    "tls.mode " + mode + " is not available for " + profile.id() + ". Choose among "
                            + String.join(", ", profile.tlsModes()) + ".");
        }
        if (endpoint.ca() != null && profile.tlsCa().isEmpty()) {
            throw new Failure(
                    Reason.INVALID_SPEC,
                    "tls.ca is not available for " + profile.id()
                            + ". Remove it: the authorities that Java trusts are used.");
        }
        List<String> settings =
                new ArrayList<>(ProfileFiles.items(requireNonNull(profile.tls().get(mode))));
        if (endpoint.ca() != null) {
            AuthorityFiles files = AuthorityFiles.of(endpoint.ca());
            values.putAll(Map.of(
                    "pem",
                    files.pem().toString(),
                    "jks",
                    files.jks().toString(),
                    "jks.password",
                    AuthorityFiles.PASSWORD));
            settings.addAll(profile.tlsCa());
        } else if (mode.startsWith("Verify")) {
            settings.addAll(profile.tlsPublic());
        }
        return settings;
    }

    /** For a database that no profile describes. */
    char askForQuote() {
        try (Connection connection = connect(Role.SOURCE)) {
            return (connection.getMetaData().getIdentifierQuoteString().strip() + '"').charAt(0);
        } catch (SQLException e) {
            throw Errors.connecting(endpoint, this, e);
        } catch (Failure failure) {
            throw failure.during(endpoint.toString());
        }
    }

    @Override
    public void admitSql(Pool pool, String field) {
        if (!profile.administrator().isEmpty() && pool.main().number(profile.administrator()) != 0) {
            throw new Failure(
                    Reason.INVALID_SPEC,
                    field + " is refused: " + endpoint
                            + " logs in as an administrator of a database that runs inside the runner, "
                            + "whose SQL could read the runner's files. Give it a login with only the rights that the task needs.");
        }
    }

    @Override
    public Optional<SessionMonitor> monitor() {
        return profile.file().isPresent() ? Optional.empty() : Optional.of(SessionMonitor.CONNECTING_ONLY);
    }

    @Override
    public Failure explain(SQLException error) {
        return StandardErrors.explain(profile, error);
    }
}
