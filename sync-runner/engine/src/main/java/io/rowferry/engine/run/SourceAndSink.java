package io.rowferry.engine.run;

import static java.util.Objects.requireNonNullElse;

import io.rowferry.engine.connector.Connector;
import io.rowferry.engine.connector.TableSink;
import io.rowferry.engine.connector.TableSource;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.plan.ResolvedTask;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * A task's source and target. They are opened in parallel, because each has to load a driver and make several round
 * trips.
 */
record SourceAndSink(TableSource source, TableSink target) implements AutoCloseable {
    /** If both fail, the source's failure is the one thrown. */
    static SourceAndSink open(Connector connector, RunRequest request) {
        CompletableFuture<TableSource> opening = CompletableFuture.supplyAsync(
                () -> connector.source(request.source(), request.admission().concurrency()),
                work -> new Thread(work, "connect").start());
        TableSink target;
        try {
            target = connector.target(request.target(), false);
        } catch (RuntimeException | Error e) {
            opened(opening).close();
            throw e;
        }
        try {
            return new SourceAndSink(opened(opening), target);
        } catch (RuntimeException | Error e) {
            target.close();
            throw e;
        }
    }

    private static TableSource opened(CompletableFuture<TableSource> opening) {
        try {
            return opening.join();
        } catch (CompletionException e) {
            throw Failure.of(requireNonNullElse(e.getCause(), e));
        }
    }

    void abort() {
        source.abort();
        target.abort();
    }

    void resume() {
        source.resume();
        target.resume();
    }

    /** The lock that the task is waiting for at either end, in words; null if there is none. */
    @Nullable
    String blockedOn(@Nullable ResolvedTask task) {
        return target.lockWait()
                .map(wait -> wait.describe(
                        task == null ? "a table" : task.targetName().toString(), "target"))
                .or(() -> source.lockWait()
                        .map(wait -> wait.describe(
                                task == null ? "a table" : task.scan().toString(), "source")))
                .orElse(null);
    }

    @Override
    public void close() {
        try {
            target.close();
        } finally {
            source.close();
        }
    }
}
