package io.rowferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What dev/release writes, used from outside the checkout. */
@ExtendWith(Installed.class)
@Execution(ExecutionMode.SAME_THREAD)
class ReleaseIT {
    private static final Path OUT = Command.ROOT.resolve("target/release");

    @TempDir
    static Path home;

    @BeforeAll
    static void release() {
        shell(Command.ROOT, "", "dev/release --package-only registry.example.com/data")
                .orFail();
        shell(OUT, "", "sha256sum -c SHA256SUMS && tar -xzf rowferry-cli-*.tar.gz --strip-components=1 -C " + home)
                .orFail();
    }

    @Test
    void theArchiveRunsTheQuickstart() {
        shell(home, "", "./rowferry run -f examples/sqlite").orFail();

        assertThat(new TenantDatabase("jdbc:sqlite:" + home.resolve("examples/sqlite/warehouse.db"))
                        .rows("SELECT id FROM shop_orders ORDER BY id"))
                .isNotEmpty()
                .isEqualTo(new TenantDatabase("jdbc:sqlite:" + home.resolve("examples/sqlite/shop.db"))
                        .rows("SELECT id FROM orders ORDER BY id"));
    }

    @Test
    void planOfflineChecksAnOverlayWithNoDatabaseAndNoSecret(Tenant tenant) {
        String staging = GitOpsIT.render(tenant, "staging");
        String plan = "./rowferry plan --offline -f -";

        assertThat(shell(home, staging, plan).orFail()).contains("shop-*: shop.* -> raw.shop_*", "0 6 * * 1");
        Command.Result slip = shell(home, staging.replace("${table}", "${tabel}"), plan);
        assertThat(slip.status()).isEqualTo(2);
        assertThat(slip.output()).contains("tabel");
    }

    @Test
    void theApiServerAcceptsTheSingleManifest(Tenant tenant) throws IOException {
        String manifest = Files.readString(OUT.resolve("install.yaml"));
        assertThat(manifest)
                .contains("registry.example.com/data/rowferry-operator:", "registry.example.com/data/rowferry-runner:");

        // A dry run does not create the manifest's own namespace.
        String here = manifest.replaceAll("namespace(\"?): ?\"rowferry\"", "namespace$1: \"" + tenant.name + "\"");
        assertThat(tenant.cluster
                        .kubectl(here, "apply", "--server-side", "--force-conflicts", "--dry-run=server", "-f", "-")
                        .orFail())
                .contains("namespace/rowferry", "synctasks.rowferry.io", "deployment.apps/rowferry-operator");
    }

    private static Command.Result shell(Path folder, String input, String line) {
        return Command.run(Map.of(), input, List.of("bash", "-c", "cd \"$0\" && " + line, folder.toString()));
    }
}
