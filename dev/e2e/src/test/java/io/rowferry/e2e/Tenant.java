package io.rowferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.rowferry.node.LocalNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/**
 * One test's world: a namespace that enforces Pod Security {@code restricted}, a MariaDB database behind the connection
 * {@code shop}, and a PostgreSQL database behind {@code warehouse}. All three have the same random name.
 */
final class Tenant implements AutoCloseable {
    static final String TASK = "SyncTask";
    static final String BATCH = "BatchSyncTask";
    static final String CONNECTION = "SyncConnection";

    final String name = "e2e" + UUID.randomUUID().toString().substring(0, 8);
    final TenantDatabase shop = TenantDatabase.mariadb(name);
    final TenantDatabase warehouse = TenantDatabase.postgresql(name);
    final Cluster cluster;

    Tenant(Cluster cluster) throws IOException {
        this.cluster = cluster;
        TenantDatabase.mariadb("").execute("CREATE DATABASE " + name);
        TenantDatabase.postgresql("postgres").execute("CREATE DATABASE " + name);
        cluster.createRestrictedNamespace(name);
        String authority = Files.readString(Path.of(TenantDatabase.variable("ROWFERRY_TEST_CA")));
        create("""
                apiVersion: v1
                kind: ConfigMap
                metadata: {name: database-ca}
                data:
                  ca.crt: |
                %s""".formatted(authority.indent(4)));
        createLogin("login", TenantDatabase.USER, TenantDatabase.PASSWORD);
        create(connection("shop", "mysql", TenantDatabase.MYSQL_PORT, "login"));
        create(connection("warehouse", "postgresql", TenantDatabase.PG_PORT, "login") + "  access: ReadWrite\n");
    }

    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollDelay(Duration.ZERO)
                // Each poll takes CPU time from the API server, so a long wait polls less often.
                .pollInterval((count, last) -> Duration.ofMillis(Math.min(200L * count, 1500)))
                .atMost(Duration.ofMinutes(4))
                .untilAsserted(assertion);
    }

    /** A manifest whose spec is given without indentation. */
    static String manifest(String kind, String name, String spec) {
        return "---\napiVersion: rowferry.io/v1alpha1\nkind: %s\nmetadata: {name: %s}\nspec:\n%s"
                .formatted(kind, name, spec.indent(2));
    }

    /** A task that overwrites the warehouse's table with the shop's of the same name. */
    static String task(String table, String moreSpec) {
        return manifest(TASK, table, """
                source: {connection: shop, table: %s}
                target: {connection: warehouse, mode: Overwrite}
                %s""".formatted(table, moreSpec));
    }

    /** A schedule whose next slot is half a day away. */
    static String distantSchedule() {
        return "schedule: {daily: {at: '%s'}}".formatted(timeOfDay(Instant.now().plus(12, ChronoUnit.HOURS)));
    }

    static String timeOfDay(Instant instant) {
        return LocalTime.ofInstant(instant, ZoneOffset.UTC)
                .truncatedTo(ChronoUnit.MINUTES)
                .toString();
    }

    String connection(String connection, String type, String port, String secret) {
        // The servers' certificate names localhost alone.
        String mode = Cluster.databaseHost().equals("localhost") ? "VerifyFull" : "VerifyCA";
        return manifest(CONNECTION, connection, """
                type: %s
                host: %s
                port: %s
                database: %s
                credentials: {secretName: %s}
                tls: {mode: %s, ca: {configMapName: database-ca}}
                """.formatted(type, Cluster.databaseHost(), port, name, secret, mode));
    }

    /** Mounts the folder in every pod, as the connection {@code drop}. */
    void connectClaim(Path folder) {
        create("""
                apiVersion: v1
                kind: PersistentVolumeClaim
                metadata: {name: drop}
                spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
                """
                + manifest(
                        "SyncResourceGroup",
                        "default",
                        "{fsGroup: 65532, volumes: [{claimName: drop, mountPath: '%s'}]}".formatted(folder))
                + manifest(CONNECTION, "drop", "{type: file, root: '%s', access: ReadWrite}".formatted(folder)));
        awaitCondition("SyncResourceGroup", "default", "Ready", "True");
    }

    /** Creates the connection {@code lake}, on the claim of {@link #connectClaim}. */
    void connectLake() {
        create(manifest(CONNECTION, "lake", """
            type: iceberg
            catalog: {type: Jdbc, uri: "jdbc:postgresql://%s:%s/%s"}
            storage: drop
            access: ReadWrite
            credentials: {secretName: login}
            tls: {mode: VerifyCA, ca: {configMapName: database-ca}}
            """.formatted(Cluster.databaseHost(), TenantDatabase.PG_PORT, name)));
    }

    void createLogin(String secret, String user, String password) {
        create("""
                apiVersion: v1
                kind: Secret
                metadata: {name: %s}
                stringData: {username: "%s", password: "%s"}
                """.formatted(secret, user, password));
    }

    /** A table of the shop with the ids 1 to {@code rows}. */
    void createTable(String table, int rows) {
        shop.execute(
                "CREATE TABLE " + table + " (id int PRIMARY KEY, note varchar(40))",
                "INSERT INTO %s SELECT seq, concat('row ', seq) FROM seq_1_to_%d".formatted(table, rows));
    }

    void assertCopied(String table) {
        String query = "SELECT * FROM " + table + " ORDER BY id";
        assertThat(warehouse.rows(query)).as(table).isNotEmpty().isEqualTo(shop.rows(query));
    }

    List<String> warehouseTables() {
        return warehouse.rows(
                "SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename NOT LIKE 'rowferry%'");
    }

    Command.Result tryApply(String manifests) {
        return cluster.kubectl(manifests, "-n", name, "apply", "-f", "-");
    }

    void apply(String manifests) {
        tryApply(manifests).orFail();
    }

    String kubectl(String... arguments) {
        String[] words =
                Stream.concat(Stream.of("-n", name), Stream.of(arguments)).toArray(String[]::new);
        return cluster.kubectl("", words).orFail();
    }

    /** Quicker than kubectl, for what only sets the scene. */
    void create(String manifests) {
        cluster.client.resourceList(manifests).inNamespace(name).create();
    }

    /** A merge patch, written as YAML. */
    void patch(String kind, String object, String patch) {
        var serialization = cluster.client.getKubernetesSerialization();
        cluster.client
                .genericKubernetesResources(definition(kind))
                .inNamespace(name)
                .withName(object)
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        serialization.asJson(serialization.unmarshal("---\n" + patch, JsonNode.class)));
    }

    void request(String kind, String object, String request, String value) {
        patch(kind, object, "metadata: {annotations: {rowferry.io/%s: '%s'}}".formatted(request, value));
    }

    List<Resource> list(String kind) {
        return cluster.client.genericKubernetesResources(definition(kind)).inNamespace(name).list().getItems().stream()
                .map(item ->
                        new Resource(cluster.client.getKubernetesSerialization().convertValue(item, JsonNode.class)))
                .toList();
    }

    /** Where there is no such object, one whose every field is empty. */
    Resource get(String kind, String object) {
        var found = cluster.client
                .genericKubernetesResources(definition(kind))
                .inNamespace(name)
                .withName(object)
                .get();
        return new Resource(
                found == null
                        ? MissingNode.getInstance()
                        : cluster.client.getKubernetesSerialization().convertValue(found, JsonNode.class));
    }

    /** Waits until the field, a JSON pointer, has the value. */
    Resource await(String kind, String object, String field, Object value) {
        eventually(() -> {
            Resource now = get(kind, object);
            assertThat(now.at(field)).as("%s of %s", field, now).isEqualTo(value.toString());
        });
        return get(kind, object);
    }

    Resource awaitCondition(String kind, String object, String type, String status) {
        eventually(() -> {
            Resource now = get(kind, object);
            assertThat(now.condition(type).at("/status"))
                    .as("%s of %s", type, now)
                    .isEqualTo(status);
            assertThat(now.at("/status/observedGeneration")).isEqualTo(now.at("/metadata/generation"));
        });
        return get(kind, object).condition(type);
    }

    Resource awaitState(String task, String state) {
        return await(TASK, task, "/status/state", state);
    }

    /** Waits until a reader of the shop's table is held up by {@link #lock}. */
    void awaitBlockedReader() {
        eventually(() -> assertThat(
                        shop.rows(
                                "SELECT id FROM information_schema.processlist WHERE db = database() AND state LIKE 'Waiting for table%'"))
                .isNotEmpty());
    }

    /** Holds up every run that reads the shop's table, until the connection is closed. */
    Connection lock(String table) throws SQLException {
        Connection connection = shop.connect();
        try (var statement = connection.createStatement()) {
            statement.execute("LOCK TABLES " + table + " WRITE");
        }
        return connection;
    }

    /** From now on, every new pod gets a container that never exits, as in a service mesh. */
    void injectSidecars() {
        cluster.localNode();
        kubectl("label", "namespace", name, LocalNode.SIDECAR_LABEL + "=enabled");
    }

    /** The messages of the events with this reason. */
    List<String> events(String reason) {
        return cluster.client.v1().events().inNamespace(name).withField("reason", reason).list().getItems().stream()
                .map(event -> event.getMessage())
                .toList();
    }

    List<Pod> runningPods() {
        return pods().stream()
                .filter(pod -> pod.getStatus().getPhase().equals("Running"))
                .toList();
    }

    List<CronJob> cronJobs() {
        return cluster.client.batch().v1().cronjobs().inNamespace(name).list().getItems();
    }

    List<Job> jobs() {
        return cluster.client.batch().v1().jobs().inNamespace(name).list().getItems();
    }

    List<Pod> pods() {
        return cluster.client.pods().inNamespace(name).list().getItems();
    }

    @Override
    public void close() {
        if (Cluster.isExternal()) {
            cluster.client.namespaces().withName(name).delete();
        } else {
            // Deleting a namespace takes the control plane seconds of CPU time, and it will be thrown away anyway.
            Stream.of(BATCH, TASK)
                    .forEach(kind -> cluster.client
                            .genericKubernetesResources(definition(kind))
                            .inNamespace(name)
                            .delete());
        }
        TenantDatabase.postgresql("postgres").execute("DROP DATABASE " + name + " WITH (FORCE)");
        TenantDatabase.mariadb("").execute("DROP DATABASE " + name, "DROP USER IF EXISTS " + name);
    }

    private static ResourceDefinitionContext definition(String kind) {
        return new ResourceDefinitionContext.Builder()
                .withGroup("rowferry.io")
                .withVersion("v1alpha1")
                .withKind(kind)
                .withPlural(kind.toLowerCase(Locale.ROOT) + "s")
                .withNamespaced(true)
                .build();
    }
}
