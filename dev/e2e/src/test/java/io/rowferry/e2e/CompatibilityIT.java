package io.rowferry.e2e;

import static io.rowferry.e2e.Tenant.BATCH;
import static io.rowferry.e2e.Tenant.CONNECTION;
import static io.rowferry.e2e.Tenant.TASK;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What users wrote and stored with each release, from dev/e2e/released, must work with today's. */
@ExtendWith(Installed.class)
class CompatibilityIT {

    static List<Path> releases() throws IOException {
        try (Stream<Path> folders = Files.list(Command.ROOT.resolve("dev/e2e/released"))) {
            return folders.toList();
        }
    }

    @ParameterizedTest
    @MethodSource("releases")
    void itsManifestsAreAcceptedAndPutInForce(Path release, Tenant tenant) throws IOException {
        tenant.apply(Files.readString(release.resolve("manifests.yaml")));

        for (String kind : List.of(CONNECTION, "SyncResourceGroup", BATCH, TASK)) {
            assertThat(tenant.list(kind)).isNotEmpty();
            tenant.list(kind).forEach(object -> tenant.awaitCondition(kind, object.name(), "Ready", "True"));
        }
    }

    @ParameterizedTest
    @MethodSource("releases")
    void aTaskGoesOnFromItsStoredStatus(Path release, Tenant tenant) throws IOException {
        tenant.shop.execute(
                "CREATE TABLE days (day date)",
                "INSERT INTO days VALUES ('2024-02-28'), ('2024-02-29'), ('2024-03-01')");
        ObjectNode stored = (ObjectNode)
                new YAMLMapper().readTree(release.resolve("stored-task.yaml").toFile());
        // Without its request, so that only the stored status can make it run.
        stored.withObjectProperty("metadata").remove("annotations");
        tenant.create(stored.toString());
        tenant.awaitState("days", "Expired");
        tenant.cluster
                .kubectl(stored.toString(), "-n", tenant.name, "replace", "--subresource=status", "-f", "-")
                .orFail();

        tenant.request(TASK, "days", "retry-failed", "1");

        assertThat(tenant.await(TASK, "days", "/status/totals/succeeded", 2).at("/status/totals/failed"))
                .isEqualTo("2");
        assertThat(tenant.warehouse.rows("SELECT day FROM days ORDER BY day"))
                .containsExactly("2024-02-28", "2024-02-29");
    }

    @ParameterizedTest
    @MethodSource("releases")
    void anIncrementGoesOnFromItsStoredState(Path release, @TempDir Path folder) throws IOException {
        TenantDatabase source = restore(release, folder, "source");
        TenantDatabase target = restore(release, folder, "target");
        source.execute("INSERT INTO events VALUES ('2024-01-01 11:30:00', 'late'), ('2024-01-01 13:00:00', 'new')");

        Command.run(
                        Map.of(),
                        "",
                        List.of(
                                "env",
                                "-C",
                                folder.toString(),
                                Path.of(System.getProperty("java.home"), "bin", "java")
                                        .toString(),
                                "-jar",
                                Command.ROOT
                                        .resolve("sync-runner/cli/target/rowferry-cli.jar")
                                        .toString(),
                                "run",
                                "-f",
                                release.resolve("increment.yaml").toString()))
                .orFail();

        assertThat(target.rows("SELECT what FROM events ORDER BY at")).containsExactly("a", "late", "b", "b", "new");
        assertThat(target.rows("SELECT rows_written FROM rowferry_runs")).containsExactlyInAnyOrder("3", "2");
    }

    private static TenantDatabase restore(Path release, Path folder, String end) throws IOException {
        TenantDatabase database = new TenantDatabase("jdbc:sqlite:" + folder.resolve(end + ".db"));
        database.execute(Files.readString(release.resolve("increment-" + end + ".sql"))
                .strip()
                .split(";\n", -1));
        return database;
    }
}
