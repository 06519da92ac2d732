package io.rowferry.cli.datax;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowferry.api.run.Json;
import io.rowferry.api.spec.Databases;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns one JDBC URL into a connection. No message shows the URL, since it may hold a password. */
final class JdbcUrl {
    private static final Pattern SERVER = Pattern.compile(
            "jdbc:(?<scheme>[\\w:-]+?):(?://|@//|@|Tds:)(?<host>\\[[\\da-fA-F:]+]|[\\w.-]+)?(?::(?<port>\\d{1,5}))?(?:(?<mark>[/:])(?<database>[^?;:@=]*))?(?:[?;:](?<options>.*))?");

    private static final Pattern EMBEDDED = Pattern.compile(
            "jdbc:(?<type>duckdb|h2|hsqldb|derby):(?:file:|directory:)?+(?!//|\\w{2,}:)(?<file>[^?;]+)(?<options>.*)");

    private static final Pattern OCEANBASE_PREFIX =
            Pattern.compile("\\|\\|_dsc_ob10_dsc_\\|\\|([^:|]+):([^|]+)\\|\\|_dsc_ob10_dsc_\\|\\|(.*)");

    /** The schemes of URLs that differ from the type's name. */
    private static final Map<String, String> TYPES = Map.ofEntries(
            Map.entry("mariadb", "mysql"),
            Map.entry("mysql:loadbalance", "mysql"),
            Map.entry("mysql:replication", "mysql"),
            Map.entry("drds", "mysql"),
            Map.entry("edb", "postgresql"),
            Map.entry("oracle:thin", "oracle"),
            Map.entry("jtds:sqlserver", "sqlserver"),
            Map.entry("jtds:sybase", "sybase"),
            Map.entry("pivotal:greenplum", "greenplum"),
            Map.entry("gaussdb", "opengauss"),
            Map.entry("kingbase8", "kingbase"),
            Map.entry("dm", "dameng"),
            Map.entry("sap", "hana"),
            Map.entry("hive2", "hive"),
            Map.entry("ch", "clickhouse"),
            Map.entry("clickhouse:http", "clickhouse"),
            Map.entry("gbase", "gbase8a"),
            Map.entry("firebirdsql", "firebird"));

    /** The plug-ins whose name decides the type, because they reach their database with another's driver. */
    private static final Map<String, String> TYPES_OF_PLUGINS = Map.of(
            "gpdb", "greenplum",
            "greenplum", "greenplum",
            "adbpg", "greenplum",
            "starrocks", "starrocks",
            "doris", "doris",
            "tidb", "tidb",
            "gaussdb", "opengauss",
            "opengauss", "opengauss",
            "oceanbasev10", "oceanbase");

    private final JobContext job;
    private final String plugin;
    private String user;
    private String password;

    JdbcUrl(JobContext job, String plugin, String user, String password) {
        this.job = job;
        this.plugin = plugin;
        this.user = user;
        this.password = password;
    }

    /** Empty after an obstacle. {@code selected} is a database that the job names outside the URL. */
    Optional<ImportedConnection> connection(String written, Optional<String> selected, List<String> tables) {
        ObjectNode spec = Json.MAPPER.createObjectNode();
        if (written.startsWith("jdbc:sqlite:")) {
            String file = written.replaceFirst("jdbc:sqlite:(file:)?", "").replaceFirst("\\?.*", "");
            return Optional.of(ImportedConnection.of(spec.put("type", "sqlite").put("database", file), "", ""));
        }
        Matcher embedded = EMBEDDED.matcher(written);
        if (embedded.matches()) {
            spec.put("type", embedded.group("type")).put("database", embedded.group("file"));
            // DataX demands a login even for DuckDB, which has none.
            boolean login = !embedded.group("type").equals("duckdb");
            return embedded.group("options").matches(";?")
                    ? Optional.of(ImportedConnection.of(spec, login ? user : "", login ? password : ""))
                    : refuse(
                            "has settings after its file, which may change the data. If they do not matter, remove them.");
        }
        String url = withOneHost(withoutTenant(written));
        if (url.startsWith("jdbc:teradata:")) {
            // Teradata's settings follow a slash, and have commas between them.
            url = url.replaceFirst("(?<=[^/:])/|,", ";").replace(',', ';');
        }
        Matcher parts = SERVER.matcher(url);
        if (!parts.matches()) {
            return refuse("is not of the form jdbc:TYPE://HOST:PORT/DATABASE. Give it one host and no login.");
        }
        String type = TYPES_OF_PLUGINS.getOrDefault(
                plugin.replaceFirst("(jdbc)?(reader|writer)$", ""),
                TYPES.getOrDefault(parts.group("scheme"), parts.group("scheme")));
        if (Databases.all().stream().noneMatch(known -> known.word().equals(type))) {
            return refuse(
                    "is for " + type
                            + ", which is no type of connection. Write this task by hand: docs/reference/databases.md has the types.");
        }
        JdbcOptions options =
                new JdbcOptions(job, plugin, requireNonNullElse(parts.group("options"), ""), url.matches("[^;]*\\?.*"));
        user = requireNonNullElse(options.take("user"), user);
        password = requireNonNullElse(options.take("password"), password);
        Optional<String> host = firstGiven(parts.group("host"), options.take("serverName"));
        Optional<String> port = firstGiven(
                parts.group("port"), options.take("portNumber"), options.take("port"), options.take("DBS_PORT"));
        if (host.isEmpty() || !port.orElse("1").matches("\\d{1,5}")) {
            return refuse("names no host, or has a port that is not a number. Correct it.");
        }
        spec.put("type", type).put("host", host.get());
        port.ifPresent(number -> spec.put("port", Integer.parseInt(number)));
        Optional<String> inUrl = firstGiven(
                options.take("databaseName"),
                options.take("database"),
                type.equals("dameng") ? options.take("schema") : null,
                parts.group("database"));
        if (type.equals("trino") && inUrl.orElse("").contains("/")) {
            String[] catalogAndSchema = inUrl.orElseThrow().split("/", 2);
            inUrl = Optional.of(catalogAndSchema[0]);
            if (!catalogAndSchema[1].isEmpty()) {
                spec.putObject("properties").put("schema", catalogAndSchema[1]);
            }
        }
        Optional<String> database = inUrl.or(() -> selected);
        // HANA's port says which tenant is meant.
        if (!type.equals("hana") || database.isPresent()) {
            spec.put("database", database.orElseGet(() -> defaultDatabase(type, tables)));
        }
        if (type.equals("oracle") && ":".equals(parts.group("mark"))) {
            job.note("The jdbcUrl names an Oracle SID, and database takes a service's name. Mostly the two are equal.");
        }
        options.translate(spec);
        return Optional.of(ImportedConnection.of(spec, user, password));
    }

    private static Optional<String> firstGiven(@Nullable String... values) {
        return Stream.of(values)
                .filter(value -> value != null && !value.isEmpty())
                .findFirst();
    }

    private Optional<ImportedConnection> refuse(String text) {
        job.obstacle("The jdbcUrl of " + plugin + " " + text);
        return Optional.empty();
    }

    /** DataX takes OceanBase's cluster and tenant from the front of the URL. The server expects them in the user's name. */
    private String withoutTenant(String url) {
        Matcher prefix = OCEANBASE_PREFIX.matcher(url);
        if (!prefix.matches()) {
            return url;
        }
        String tenant = "@" + prefix.group(2) + "#" + prefix.group(1);
        user += tenant;
        job.note("The jdbcUrl of " + plugin + " names a cluster and a tenant. Write the username in its Secret as USER"
                + tenant + ".");
        return prefix.group(3);
    }

    /** Rewrites a list of hosts, or Oracle's descriptor, as a plain URL of the first host. */
    private String withOneHost(String url) {
        List<String> hosts = descriptor(url, "HOST");
        String plain = hosts.isEmpty()
                ? url.replaceFirst("^(jdbc:[\\w:]+//[\\w.:-]+)(?:,[\\w.:-]+)++", "$1")
                : "jdbc:oracle:thin:@" + hosts.get(0)
                        + descriptor(url, "PORT").stream()
                                .limit(1)
                                .map(port -> ":" + port)
                                .collect(joining())
                        + Stream.concat(
                                        descriptor(url, "SERVICE_NAME").stream().map(service -> "/" + service),
                                        descriptor(url, "SID").stream().map(sid -> ":" + sid))
                                .findFirst()
                                .orElse("");
        if (hosts.size() > 1 || (hosts.isEmpty() && !plain.equals(url))) {
            job.note("The jdbcUrl of " + plugin + " lists several hosts. Only the first is used.");
        }
        return plain;
    }

    private static List<String> descriptor(String url, String key) {
        return Pattern.compile("(?i)\\(\\s*" + key + "\\s*=\\s*([\\w.-]+)\\s*\\)")
                .matcher(url.startsWith("jdbc:oracle:") ? url : "")
                .results()
                .map(found -> found.group(1))
                .toList();
    }

    /** The database that the driver would use, or one from which the job's qualified names can be reached. */
    private String defaultDatabase(String type, List<String> tables) {
        if (type.matches("dameng|postgresql") && user.matches("\\w+")) {
            return type.equals("dameng") ? user.toUpperCase(Locale.ROOT) : user;
        }
        if (type.matches("clickhouse|hive")) {
            return "default";
        }
        if (type.matches("mysql|tidb|oceanbase|doris|starrocks")) {
            if (tables.isEmpty()) {
                return "information_schema";
            }
            List<String> name = ImportedConnection.UNKNOWN.table(tables.get(0));
            if (name.size() == 2 && !name.get(0).contains("$")) {
                return name.get(0);
            }
        }
        job.obstacle("The jdbcUrl of " + plugin + " names no database. Add one to it.");
        return "unknown";
    }
}
