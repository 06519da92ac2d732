package io.rowferry.e2e;

import static io.rowferry.e2e.Tenant.BATCH;
import static io.rowferry.e2e.Tenant.TASK;
import static io.rowferry.e2e.Tenant.manifest;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Installed.class)
class BadInputIT {

    @Test
    void theApiServerRefusesAnUnknownFieldAndAWrongWord(Tenant tenant) {
        Command.Result result = tenant.tryApply(Tenant.task("a", "shedule: {cron: '0 2 * * *'}")
                + Tenant.task("b", "").replace("Overwrite", "Replace"));

        assertThat(result.status()).isNotZero();
        assertThat(result.output()).contains("unknown field \"spec.shedule\"", "spec.target.mode", "\"Overwrite\"");
        assertThat(tenant.list(TASK)).isEmpty();
    }

    @Test
    void eachMistakeIsNamedInStatusAndTheOtherTasksGoOn(Tenant tenant) throws IOException {
        tenant.createTable("a", 5);
        tenant.warehouse.execute("CREATE TABLE kept (id int, note text)", "INSERT INTO kept VALUES (1, 'old')");
        tenant.createLogin("wrong", TenantDatabase.USER, "not-the-password");
        // Bound and not listening: connections are refused, and nothing else can take the port.
        try (var closed = new Socket()) {
            closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            String closedPort = Integer.toString(closed.getLocalPort());
            tenant.apply(tenant.connection("no-secret", "mysql", TenantDatabase.MYSQL_PORT, "absent")
                    + tenant.connection("wrong-password", "mysql", TenantDatabase.MYSQL_PORT, "wrong")
                    + tenant.connection("unreachable", "mysql", closedPort, "login")
                    + manifest(BATCH, "b", """
                            source: {connection: shop, table: a}
                            target: {connection: warehouse, mode: Overwrite}
                            mappings:
                              - {name: good, source: {table: a}}
                              - {name: no-connection, source: {connection: nowhere}, target: {table: t1}}
                              - {name: no-secret, source: {connection: no-secret}, target: {table: t2}}
                              - {name: wrong-password, source: {connection: wrong-password}, target: {table: t3}}
                              - {name: unreachable, source: {connection: unreachable}, target: {table: t4}}
                              - {name: no-table, source: {table: gone}, target: {table: kept}}
                              - {name: read-only, target: {connection: shop, table: t5}}
                            """));

            awaitProblem(tenant, "b-no-connection", "ConnectionMissing", "nowhere");
            awaitProblem(tenant, "b-read-only", "ConnectionReadOnly", "access: ReadWrite");
            awaitProblem(tenant, "b-no-table", "SourceMissing", "gone");
            awaitProblem(tenant, "b-wrong-password", "LoginFailed", "wrong-password");
            awaitProblem(tenant, "b-unreachable", "Unreachable", closedPort);
            awaitProblem(tenant, "b-no-secret", "CannotStart", "secret \"absent\" not found");
        }
        tenant.awaitState("b-good", "Succeeded");
        tenant.create(Tenant.task("a", ""));
        awaitProblem(tenant, "a", "TargetConflict", "b-good");

        tenant.assertCopied("a");
        assertThat(tenant.warehouse.rows("SELECT * FROM kept")).containsExactly("1|old");
        tenant.awaitCondition(BATCH, "b", "Synced", "False");
        assertThat(tenant.get(BATCH, "b").at("/status/failures")).contains("SourceMissing", "ConnectionMissing");
        assertThat(tenant.kubectl("get", "synctasks", "--field-selector", "status.reason=SourceMissing", "-o", "name")
                        .lines())
                .containsExactly("synctask.rowferry.io/b-no-table");
        assertThat(tenant.kubectl("get", "rowferry,events,pods", "-o", "yaml"))
                .doesNotContain("not-the-password", TenantDatabase.PASSWORD);

        tenant.create(tenant.connection("nowhere", "mysql", TenantDatabase.MYSQL_PORT, "login"));
        tenant.awaitState("b-no-connection", "Succeeded");
    }

    private static void awaitProblem(Tenant tenant, String task, String reason, String named) {
        assertThat(tenant.await(TASK, task, "/status/reason", reason).at("/status/message"))
                .contains(named);
    }
}
