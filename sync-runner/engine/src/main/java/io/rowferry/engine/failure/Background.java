package io.rowferry.engine.failure;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Work on a thread of its own, whose result or failure goes to the thread that waits for it. */
public final class Background<T> {
    private final CompletableFuture<T> result;

    public Background(String threadName, Supplier<T> work) {
        result = CompletableFuture.supplyAsync(work, task -> new Thread(task, threadName).start());
    }

    private static Background<Boolean> of(String threadName, Runnable work) {
        return new Background<>(threadName, () -> {
            work.run();
            return true;
        });
    }

    /** Does two things at once, and returns the second's result. Both have ended by then, even if one has failed. */
    public static <T> T beside(String threadName, Runnable first, Supplier<T> second) {
        Background<Boolean> other = of(threadName, first);
        try {
            return second.get();
        } finally {
            other.await();
        }
    }

    /** Does the same work on several threads. All have ended when this returns, even if one has failed. */
    public static void onThreads(String threadName, int count, Runnable work) {
        List<Background<Boolean>> all = IntStream.range(0, count)
                .mapToObj(i -> of(threadName + "-" + i, work))
                .toList();
        all.forEach(each -> each.result.exceptionally(thrown -> false).join());
        all.forEach(Background::await);
    }

    /** Waits for the work to end, and throws whatever it has thrown. */
    public T await() {
        try {
            return result.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
