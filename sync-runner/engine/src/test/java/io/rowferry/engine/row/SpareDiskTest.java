package io.rowferry.engine.row;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpareDiskTest {
    @ParameterizedTest
    @CsvSource({
        "4000, , 0, 1000",
        "4000, 0, 0, 1000",
        "4000, '', 0, 1000",
        "4000, 2000, 400, 400",
        "4000, 2000, 3000, 0",
        "400, 2000, 0, 100",
        "99000000000, 88000000000, 0, 1073741824"
    })
    void isAQuarterOfWhatTheDiskAndThePodsLimitLeave(long free, String limit, long inUse, long spare) {
        assertThat(SpareDisk.bytes(free, limit, inUse)).isEqualTo(spare);
    }

    @Test
    void aBufferCountsUntilItIsClosed() {
        long before = SpareDisk.IN_USE.get();
        SpillBuffer buffer = new SpillBuffer();
        try (buffer) {
            buffer.append(ByteBuffer.allocate(700));
            buffer.write(ByteBuffer.allocate(400), 600);
            assertThat(SpareDisk.IN_USE.get() - before).isEqualTo(1000);
        }
        buffer.close();
        assertThat(SpareDisk.IN_USE.get()).isEqualTo(before);
    }
}
