package io.rowferry.e2e;

import static io.rowferry.e2e.Tenant.BATCH;
import static io.rowferry.e2e.Tenant.CONNECTION;
import static io.rowferry.e2e.Tenant.TASK;
import static io.rowferry.e2e.Tenant.eventually;
import static io.rowferry.e2e.Tenant.manifest;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What kubectl and the metrics show while something is slow or wrong. */
@ExtendWith(Installed.class)
class VisibilityIT {

    @Test
    void aLongRunShowsItsProgressOrWhatBlocksItAndItsPermits(Tenant tenant) throws SQLException {
        tenant.createTable("locked", 5);
        tenant.createTable("slow", 50_000);
        try (Connection ignored = tenant.lock("locked")) {
            tenant.create(
                    Tenant.task("locked", "") + Tenant.task("slow", "channel: {rateLimit: {rowsPerSecond: 100}}"));

            eventually(() -> assertThat(tenant.get(TASK, "slow")
                            .json()
                            .at("/status/progress/rowsRead")
                            .asLong())
                    .isPositive());
            String blockedOn =
                    tenant.await(TASK, "locked", "/status/reason", "Blocked").at("/status/progress/blockedOn");
            assertThat(blockedOn).contains("locked");
            assertThat(tenant.kubectl("get", "synctasks"))
                    .containsPattern("slow .* attempt 1: [0-9,]+ .*rows")
                    .contains(blockedOn);
            eventually(() -> assertThat(tenant.get(CONNECTION, "warehouse")
                            .json()
                            .at("/status/permits/holders")
                            .findValuesAsText("owner"))
                    .containsExactlyInAnyOrder("SyncTask/locked", "SyncTask/slow"));
            tenant.request(TASK, "slow", "cancel", "1");
        }

        assertThat(tenant.awaitState("locked", "Succeeded").at("/status/progress"))
                .isEmpty();
    }

    @Test
    void aWrongPasswordShowsOnTheConnectionAndInAMetricThoughTheBatchHasNoTasks(Tenant tenant) {
        tenant.createLogin("wrong", TenantDatabase.USER, "not the password");
        tenant.patch(CONNECTION, "shop", "spec: {credentials: {secretName: wrong}}");
        tenant.create(manifest(
                BATCH,
                "all",
                "{source: {connection: shop}, target: {connection: warehouse, mode: Overwrite}, select: {}}"));

        Resource login = tenant.awaitCondition(CONNECTION, "shop", "Connected", "False");
        assertThat(login.at("/message")).contains("BatchSyncTask/all");
        assertThat(tenant.get(CONNECTION, "warehouse").condition("Connected").at("/status"))
                .isEqualTo("Unknown");
        eventually(() -> assertThat(tenant.cluster
                        .metrics()
                        .values(
                                "rowferry_resource_stalled",
                                "resource_namespace=" + tenant.name,
                                "kind=" + BATCH,
                                "reason=LoginFailed"))
                .containsExactly(1.0));

        tenant.request(CONNECTION, "shop", "pause-until", "2999-01-01T00:00:00Z");
        tenant.await(CONNECTION, "shop", "/status/pausedUntil", "2999-01-01T00:00:00Z");
        assertThat(tenant.kubectl("get", "syncconnections"))
                .containsPattern("shop .* LoginFailed +[01] +2999-01-01T00:00:00Z");
    }
}
