package io.rowferry.e2e;

import static io.rowferry.e2e.Tenant.BATCH;
import static io.rowferry.e2e.Tenant.TASK;
import static io.rowferry.e2e.Tenant.eventually;
import static io.rowferry.e2e.Tenant.manifest;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;

@ExtendWith(Installed.class)
class FilesIT {
    /**
     * The local node mounts nothing, so the claim's mount path has to be a real folder of this machine. It may not lie
     * under /tmp, which is the pod's scratch space, and so not in the checkout either, which may be anywhere.
     */
    @TempDir(factory = OutsideTmp.class)
    Path folder;

    static final class OutsideTmp implements TempDirFactory {
        @Override
        public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext context) throws IOException {
            return Files.createTempDirectory(Path.of("/var/tmp"), "rowferry-claim");
        }
    }

    @Test
    void tablesBecomeFilesOnAClaimWhereABatchFindsThem(Tenant tenant) {
        tenant.createTable("a", 5);
        tenant.createTable("b", 7);
        tenant.connectClaim(folder);
        String export = """
                source: {connection: shop, table: %s}
                target: {connection: drop, path: out, fileName: %s, mode: Overwrite}
                """;
        tenant.create(manifest(TASK, "a", export.formatted("a", "a.csv.gz"))
                + manifest(TASK, "b", export.formatted("b", "b.parquet")));
        tenant.awaitState("a", "Succeeded");
        tenant.awaitState("b", "Succeeded");

        // A planning Job is removed once it has answered.
        Map<String, Boolean> mounts = new ConcurrentHashMap<>();
        ResourceEventHandler<Job> note = new ResourceEventHandler<>() {
            @Override
            public void onAdd(Job job) {
                mounts.put(
                        job.getMetadata().getName(),
                        job.getSpec().getTemplate().getSpec().getVolumes().stream()
                                .anyMatch(volume -> volume.getPersistentVolumeClaim() != null));
            }

            @Override
            public void onUpdate(Job before, Job job) {
                onAdd(job);
            }

            @Override
            public void onDelete(Job job, boolean unknown) {}
        };
        var jobs = tenant.cluster
                .client
                .batch()
                .v1()
                .jobs()
                .inNamespace(tenant.name)
                .inform(note);
        try (jobs) {
            tenant.create(manifest(BATCH, "load", """
                    source: {connection: drop}
                    target: {connection: warehouse, mode: Overwrite}
                    select: {include: ["out/*"]}
                    """));
            tenant.await(BATCH, "load", "/status/tasks/created", 2);
            eventually(() -> assertThat(mounts.keySet()).anyMatch(name -> name.startsWith("load-plan")));
        }
        assertThat(mounts).doesNotContainValue(false);
        tenant.awaitCondition(BATCH, "load", "Synced", "True");
        tenant.assertCopied("a");
        tenant.assertCopied("b");
    }

    @Test
    void aTableGoesThroughALake(Tenant tenant) {
        tenant.createTable("a", 5);
        tenant.connectClaim(folder);
        tenant.connectLake();
        tenant.create(manifest(
                TASK, "in", "{source: {connection: shop, table: a}, target: {connection: lake, mode: Upsert}}"));
        tenant.awaitState("in", "Succeeded");
        tenant.create(manifest(
                BATCH,
                "out",
                "{source: {connection: lake}, target: {connection: warehouse, mode: Overwrite}, select: {}}"));
        tenant.awaitCondition(BATCH, "out", "Synced", "True");
        tenant.assertCopied("a");
    }
}
