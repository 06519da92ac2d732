package io.rowferry.engine.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TallyTest {
    /** With few places, digests crowd into long chains, and those near the table's end wrap around to its start. */
    @ParameterizedTest
    @CsvSource({"1, 10, 3", "2, 500, 20", "3, 5000, 100000"})
    void countsAsAMapDoes(int seed, int digests, int places) {
        Random random = new Random(seed);
        Tally tally = new Tally(1 << 20);
        Map<RowDigest.Hash, Long> expected = new HashMap<>();
        for (int i = 0; i < 100_000; i++) {
            int number = random.nextInt(digests);
            RowDigest.Hash digest = new RowDigest.Hash(-(number % places), number);
            long before = expected.getOrDefault(digest, 0L);
            int change = before != 0 && random.nextInt(4) > 0 ? -Long.signum(before) : random.nextBoolean() ? 1 : -1;
            assertThat(tally.add(digest, change)).isEqualTo(before);
            expected.put(digest, before + change);
        }
        expected.values().removeIf(count -> count == 0);
        expected.forEach((digest, count) -> {
            assertThat(tally.count(digest)).isEqualTo(count);
            tally.add(digest, -count.intValue());
        });
        assertThat(tally.isEmpty()).isTrue();
    }
}
