package io.rowferry.jdbc.standard;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowferry.api.spec.ConnectionType;
import io.rowferry.api.spec.Databases;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.engine.table.Kind;
import io.rowferry.jdbc.dialect.DdlDialect;
import io.rowferry.jdbc.dialect.Syntax;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class DialectProfilesTest {
    private static final Path PAGE = Path.of("../../docs/reference/databases.md");
    private static final String MARK = "<!-- generated from the dialect profiles -->\n";

    private static final Column DAY = Column.of("day", ColumnType.of(Kind.DATE), false);
    private static final Column ID = Column.of("Id", ColumnType.of(Kind.INTEGER, 32, 0), false);

    private static final Map<ConnectionType, String> WITH_CODE = Map.of(
            ConnectionType.POSTGRESQL,
                    "| `postgresql` | PostgreSQL | all modes | yes, and triggers | all four | built in | **run** | | |",
            ConnectionType.MYSQL,
                    "| `mysql` | MariaDB, MySQL | all modes | yes, and triggers | all four | built in | **run**, as MariaDB; by hand, as MySQL 8.4 and 9 | | |",
            ConnectionType.SQLITE, "| `sqlite` | SQLite | all modes | yes | | built in | **run** | | |");

    /** They say what a database is called, and not how it behaves. */
    private static final Set<String> LABELS = Set.of("like", "name", "notes", "checked", "checked.driver");

    static Stream<ConnectionType> types() {
        return Databases.all().stream()
                .filter(type -> !WITH_CODE.containsKey(type))
                .sorted();
    }

    @ParameterizedTest
    @MethodSource("types")
    void aProfileParsesAndAgreesWithTheApi(ConnectionType type) {
        DialectProfile profile = DialectProfile.of(type);
        Stream.concat(profile.type().values().stream(), profile.hidden().values().stream())
                .forEach(written -> assertThat(StandardTypes.parse(written)).isNotNull());
        assertThat(profile.state().keySet()).containsAll(profile.error().keySet());
        assertThat(profile.declare()).containsOnlyKeys(DialectProfile.Declared.values());
        assertThat(profile.tls().keySet()).isSubsetOf("Disable", "Require", "VerifyCA", "VerifyFull");
        assertThat(ProfileEntries.of(type).is("writes", "false")).isEqualTo(Databases.isSourceOnly(type));
        assertThat(profile.file().isPresent()).isEqualTo(Databases.isEmbedded(type));
    }

    @ParameterizedTest
    @CsvSource({"snapshot.chek, 1", "declare.blob, BLOB", "times, sundial", "digits, many", "clock,", "session,"})
    void aKeyThatIsUnknownWrongOrMissingIsAnError(String key, String value) {
        Map<String, String> entries = ProfileFiles.read("h2");
        entries.compute(key, (name, old) -> value);
        assertThatThrownBy(() -> ProfileFiles.parse("h2", entries)).hasMessageContaining(key.replace("declare.", ""));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            SQLSERVER, datetime(3), 2026-03-08 02:30:00.997, 2026-03-08 02:30:00.001
            SQLSERVER, smalldatetime(0), 2026-03-08 02:30:00, 2026-03-08 02:30:01
            SQLSERVER, varchar(9), plain, 订单
            ORACLE, NUMBER, -0.00012345678901234567890123456789012345678, 1.000000000000000000000000000000000000001
            ORACLE, FLOAT, 0.00123456789012345, 1.234567890123456
            TIDB, rounded, 12.0, 1.239
            TIDB, ENUM, red, 2
            SQLSERVER, trimmed_varchar, a b, 'a '
            GBASE8A, BIGINT, -9223372036854775806, -9223372036854775807""")
    void aTypeThatWouldChangeAValueInSilenceDoesNotAcceptIt(
            ConnectionType type, String declared, String kept, String changed) {
        Pattern form = DialectProfile.forType(DialectProfile.of(type).accepts(), declared)
                .orElseThrow();
        assertThat(kept).matches(form);
        assertThat(changed).doesNotMatch(form);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            COCKROACHDB, float4, DOUBLE, CAST(c AS FLOAT8)
            DLC, timestamp(6), INSTANT, 'CAST(TO_UTC_TIMESTAMP(c, CURRENT_TIMEZONE()) AS STRING)'""")
    void aTypeThatHoldsMoreThanItsNameSaysIsReadWhole(ConnectionType type, String declared, Kind kind, String item) {
        DialectProfile profile = DialectProfile.of(type);
        ColumnType read = StandardTypes.parse(
                        DialectProfile.forType(profile.type(), declared).orElseThrow())
                .declaredAs(type.word(), declared);
        assertThat(read.kind()).isEqualTo(kind);
        assertThat(new StandardReadDialect(profile).select("c", read, false)).isEqualTo(item);
    }

    @Test
    void greenplumsTablesAreDistributedByTheirKey() {
        DdlDialect definitions =
                new StandardDdl(DialectProfile.of(ConnectionType.GREENPLUM), new Syntax('"', Set.of()));
        assertThat(definitions.tableOptions(List.of(DAY, ID))).isEqualTo(" DISTRIBUTED BY (\"day\", \"Id\")");
        assertThat(definitions.tableOptions(List.of())).isEqualTo(" DISTRIBUTED RANDOMLY");
    }

    @Test
    void gbasesTablesAreDistributedByTheFirstColumnOfTheKeyThatItCanHash() {
        DdlDialect definitions = new StandardDdl(DialectProfile.of(ConnectionType.GBASE8A), new Syntax('`', Set.of()));
        assertThat(definitions.tableOptions(List.of(DAY, ID))).isEqualTo(" DISTRIBUTED BY ('Id')");
        assertThat(definitions.tableOptions(List.of(DAY))).isEmpty();
    }

    /** With -Ddocs.update it writes the table. */
    @Test
    void theDocsTableSaysWhatTheProfilesDeclare() throws IOException {
        String page = Files.readString(PAGE);
        String expected =
                page.substring(0, page.indexOf(MARK)) + MARK + table() + page.substring(page.lastIndexOf(MARK));
        if (System.getProperty("docs.update") != null) {
            Files.writeString(PAGE, expected);
        }
        assertThat(Files.readString(PAGE))
                .as("Run ./mvnw -pl sync-runner/jdbc -am test -Dtest=DialectProfilesTest -Ddocs.update")
                .isEqualTo(expected);
    }

    private static String table() {
        Map<String, Long> counts = types().filter(type -> type != ConnectionType.JDBC)
                .map(ProfileEntries::of)
                .filter(profile -> !isAlias(profile))
                .collect(groupingBy(profile -> profile.get("evidence"), Collectors.counting()));
        long run = WITH_CODE.size() + counts.get("server") + counts.get("hand");
        long standIn = counts.get("postgresql") + counts.get("mariadb");
        return "%d databases: %d were run, %d were run only against a stand-in, and %d were not run. Aliases and `jdbc` are not counted.\n\n"
                        .formatted(
                                run + standIn + counts.get("documentation"), run, standIn, counts.get("documentation"))
                + "| `type` | database | as a target | cursor | `tls.mode` | driver | evidence | checked against | particulars |\n|---|---|---|---|---|---|---|---|---|\n"
                + Databases.all().stream()
                        .sorted()
                        .map(type -> WITH_CODE.containsKey(type) ? WITH_CODE.get(type) : row(ProfileEntries.of(type)))
                        .collect(joining("\n", "", "\n"));
    }

    /** A relative that was neither run nor read about is one too. */
    private static boolean isAlias(ProfileEntries profile) {
        return (profile.has("like") && !profile.has("checked") && !profile.is("evidence", "hand"))
                || types().map(ProfileEntries::of)
                        .takeWhile(earlier -> !earlier.type().equals(profile.type()))
                        .anyMatch(earlier -> Stream.concat(
                                        earlier.entries().keySet().stream(), profile.entries().keySet().stream())
                                .allMatch(key -> LABELS.contains(key) || earlier.is(key, profile.get(key))));
    }

    private static String row(ProfileEntries profile) {
        String evidence = switch (profile.get("evidence")) {
            case "server" -> "**run**";
            case "hand" -> "**run**, by hand";
            case "postgresql" -> "stand-in: PostgreSQL";
            case "mariadb" -> "stand-in: MariaDB";
            default -> "not run";
        };
        return Stream.of(
                        "`" + profile.type() + "`",
                        profile.get("name"),
                        modes(profile),
                        profile.is("snapshot", "none") ? "no" : "yes",
                        profile.parsed().tlsModes().size() == 4
                                ? "all four"
                                : String.join(", ", profile.parsed().tlsModes()),
                        profile.has("driver.jar") ? profile.get("driver.jar").replaceFirst(",$", "") : "built in",
                        evidence + (isAlias(profile) ? "; an alias" : ""),
                        checked(profile),
                        profile.get("notes"))
                .collect(joining(" | ", "| ", " |"));
    }

    private static String modes(ProfileEntries profile) {
        if (profile.is("writes", "false")) {
            return "no";
        }
        return (profile.is("transactions", "weak")
                        ? "Append and Upsert; the rest where the server proves that it can"
                        : "all modes")
                + (profile.is("savepoints", "true") ? "" : "; no savepoints");
    }

    private static String checked(ProfileEntries profile) {
        return profile.get("evidence").matches("server|hand")
                ? ""
                : (profile.has("checked") ? "Pages on " + profile.get("checked") + "." : "No documentation.")
                        + (profile.has("checked.driver") ? " Driver " + profile.get("checked.driver") + "." : "");
    }
}
