package io.rowferry.operator.progress;

import io.fabric8.kubernetes.api.model.Pod;
import io.rowferry.api.resource.SyncTask;
import io.rowferry.api.run.RunProgress;
import io.rowferry.api.status.AttemptProgress;
import io.rowferry.api.status.OpenRun;
import io.rowferry.operator.cluster.ObjectKey;
import io.rowferry.operator.pods.JobWithPods;
import io.rowferry.operator.pods.OperatorMetadata;
import io.rowferry.operator.pods.ProgressPort;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the latest answer of each running pod. A pod is first asked after 15 seconds, so a short run causes no write of
 * status. After each new answer it is left alone for 20 seconds, so a long run causes at most three writes a minute. A
 * run that stands still is asked at every poll, so that a lock shows as soon as the run knows of it.
 */
public final class ProgressTracker {
    /** How often to call {@link #poll}. */
    public static final Duration POLL_INTERVAL = Duration.ofSeconds(5);

    private static final Duration FIRST_REQUEST_DELAY = Duration.ofSeconds(15);
    private static final Duration REQUEST_INTERVAL = Duration.ofSeconds(20);

    /** One lost answer may only mean that the pod has just ended. */
    private static final int MISSES_UNTIL_UNREACHABLE = 2;

    private static final String TASK_OWNER = "SyncTask/";

    private record Tracked(Instant nextRequest, @Nullable RunProgress latest, int misses) {
        Tracked askedAt(Instant now) {
            return new Tracked(now.plus(REQUEST_INTERVAL), latest, misses);
        }

        Tracked answered(Optional<RunProgress> answer) {
            if (misses == 0 && answer.isPresent() && answer.get().equals(latest)) {
                return new Tracked(Instant.MIN, latest, 0);
            }
            return new Tracked(nextRequest, answer.orElse(latest), answer.isPresent() ? 0 : misses + 1);
        }
    }

    private final Map<ObjectKey, Tracked> byJob = new ConcurrentHashMap<>();
    private final Function<URI, CompletableFuture<Optional<RunProgress>>> client;
    private final InstantSource clock;
    private final Consumer<ObjectKey> wakeTask;

    public ProgressTracker(InstantSource clock, Consumer<ObjectKey> wakeTask) {
        this(new ProgressClient()::ask, clock, wakeTask);
    }

    ProgressTracker(
            Function<URI, CompletableFuture<Optional<RunProgress>>> client,
            InstantSource clock,
            Consumer<ObjectKey> wakeTask) {
        this.client = client;
        this.clock = clock;
        this.wakeTask = wakeTask;
    }

    /** Asks those of the pods that are due, and forgets the ones that have ended. It does not wait for the answers. */
    public void poll(List<Pod> pods) {
        Instant now = clock.instant();
        Set<ObjectKey> running = new HashSet<>();
        for (Pod pod : pods) {
            String owner = OperatorMetadata.annotation(pod, OperatorMetadata.OWNER);
            URI address = ProgressPort.of(pod).orElse(null);
            if (address == null || owner == null || !owner.startsWith(TASK_OWNER)) {
                continue;
            }
            ObjectKey job = ObjectKey.of(pod).sibling(JobWithPods.jobName(pod));
            running.add(job);
            Tracked tracked = byJob.computeIfAbsent(job, key -> new Tracked(now.plus(FIRST_REQUEST_DELAY), null, 0));
            if (!now.isBefore(tracked.nextRequest())) {
                byJob.computeIfPresent(job, (key, known) -> known.askedAt(now));
                var unused = client.apply(address).thenAccept(answer -> {
                    byJob.computeIfPresent(job, (key, known) -> known.answered(answer));
                    if (answer.isEmpty()
                            || tracked.misses() > 0
                            || !answer.get().equals(tracked.latest())) {
                        wakeTask.accept(job.sibling(owner.substring(TASK_OWNER.length())));
                    }
                });
            }
        }
        byJob.keySet().retainAll(running);
    }

    /** What status should show for these open runs. Of several that are running, a blocked one comes first. */
    public @Nullable AttemptProgress of(SyncTask task, List<OpenRun> runs) {
        return runs.stream()
                .filter(OpenRun::running)
                .flatMap(run -> Stream.ofNullable(run.job()).map(job -> of(task, job, run.attempts())))
                .min(Comparator.comparing(progress -> progress.blockedOn() == null))
                .orElse(null);
    }

    private AttemptProgress of(SyncTask task, String job, int attempt) {
        Tracked tracked = byJob.get(ObjectKey.of(task).sibling(job));
        if (tracked != null && tracked.misses() >= MISSES_UNTIL_UNREACHABLE) {
            return ProgressText.unreachable(job, attempt);
        }
        if (tracked != null && tracked.latest() != null) {
            return ProgressText.of(job, attempt, tracked.latest());
        }
        // A new leader keeps what the last one wrote, until it has an answer of its own.
        AttemptProgress shown = task.statusOrNone().progress();
        return shown != null && shown.job().equals(job) && shown.attempt() == attempt
                ? shown
                : ProgressText.started(job, attempt);
    }
}
