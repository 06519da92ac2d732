package io.rowferry.e2e;

import static io.rowferry.e2e.Tenant.BATCH;
import static io.rowferry.e2e.Tenant.TASK;
import static io.rowferry.e2e.Tenant.manifest;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Installed.class)
class WholeDatabaseIT {
    @Test
    void aBatchThatRunsTogetherIsOneTaskWhoseRunsFindTheirTables(Tenant tenant) {
        tenant.createTable("a", 5);
        tenant.createTable("b", 5);
        tenant.warehouse.execute(
                "CREATE TABLE b (id int PRIMARY KEY, note varchar(40))",
                "CREATE TABLE a (id int PRIMARY KEY REFERENCES b, note varchar(40))");
        tenant.create(manifest(BATCH, "shop", """
                grouping: Together
                source: {connection: shop}
                target: {connection: warehouse, mode: Overwrite}
                select: {include: ["*"]}"""));
        assertThat(tenant.awaitState("shop", "Succeeded").at("/status/lastRun/rowsWritten"))
                .isEqualTo("10");
        assertThat(tenant.list(TASK)).hasSize(1);

        tenant.shop.execute("DELETE FROM a WHERE id = 1", "DELETE FROM b WHERE id = 1");
        tenant.createTable("c", 3);
        tenant.request(BATCH, "shop", "run-now", "1");
        tenant.await(TASK, "shop", "/status/lastRun/rowsDeleted", 2);
        tenant.assertCopied("a");
        tenant.assertCopied("b");
        tenant.assertCopied("c");
    }
}
