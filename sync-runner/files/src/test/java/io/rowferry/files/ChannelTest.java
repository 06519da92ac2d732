package io.rowferry.files;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rowferry.api.run.RunReport;
import io.rowferry.testkit.Sync;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code channel} with files at both ends. */
class ChannelTest extends WithFiles {
    @BeforeEach
    void makeFiles() throws IOException {
        for (int file = 0; file < 6; file++) {
            given(
                    file + ".csv",
                    IntStream.range(1000 + 100 * file, 1100 + 100 * file)
                            .mapToObj(id -> id + ",abcdef\n")
                            .collect(joining("", "id,v\n", "")));
        }
    }

    private Sync merge(String channel) {
        return Sync.of(in(), "path: '*.csv'", out(), "fileName: t.csv, mode: Overwrite")
                .with("channel: {" + channel + "}");
    }

    /** Only a lower bound, which no slow machine can break. */
    @ParameterizedTest
    @ValueSource(strings = {"rowsPerSecond: 600", "bytesPerSecond: '6000'"})
    void aRateLimitHoldsForAllReadersTogether(String limit) {
        RunReport report = merge("concurrency: 4, rateLimit: {" + limit + "}").copies();
        assertThat(report.rowsWritten()).isEqualTo(600);
        assertThat(report.bytesRead()).isEqualTo(6000);
        assertThat(report.seconds()).isGreaterThan(0.8);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void asManyFilesAreReadAtOnceAsConcurrencyAllows(int concurrency) {
        Thread planner = Thread.currentThread();
        Set<Thread> readers = ConcurrentHashMap.newKeySet();
        merge("concurrency: " + concurrency)
                .through(AlteredStores.watching(
                        call -> {
                            if (call.equals("read") && !Thread.currentThread().equals(planner)) {
                                readers.add(Thread.currentThread());
                                await().until(() -> readers.size() >= concurrency);
                            }
                        },
                        call -> {}))
                .copies();
        assertThat(readers).hasSize(concurrency);
    }
}
