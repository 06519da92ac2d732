package io.rowferry.engine.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.engine.row.Cell;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.ColumnType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WaitingRowsTest {
    private static final List<Column> COLUMNS =
            List.of(Column.of("id", ColumnType.ANY_TEXT, false), Column.of("text", ColumnType.ANY_TEXT, true));

    @ParameterizedTest
    @CsvSource({"1, 3, 10, 100000", "2, 300000, 100, 400000", "3, 5000, 20000, 8000", "4, 20, 3000000, 60"})
    void eachRowComesBackOnceAndWhole(int seed, int keys, int maxLength, int steps) {
        Random random = new Random(seed);
        Map<String, String> expected = new HashMap<>();
        List<String> repeats = new ArrayList<>();
        WaitingRows rows = new WaitingRows(RowForm.byMeaning(COLUMNS, List.of()), row -> {
            if (!repeats.remove(row[1].text())) {
                assertThat(row[1].text().equals(expected.remove(row[0].text()))).isTrue();
            }
        });
        Cell[] row = Cell.row(2);
        for (int step = 0; step < steps; step++) {
            String key = String.valueOf(random.nextInt(keys));
            if (random.nextInt(3) == 0) {
                Cell[] found = rows.remove(key.getBytes(UTF_8));
                assertThat(found == null ? null : found[1].text()).isEqualTo(expected.remove(key));
                continue;
            }
            String text = step + "x".repeat(random.nextInt(maxLength));
            if (expected.putIfAbsent(key, text) != null) {
                repeats.add(text);
            }
            row[0].set(key);
            row[1].set(text);
            rows.add(key.getBytes(UTF_8), row);
            assertThat(repeats).isEmpty();
            assertThat(rows.isEmpty()).isEqualTo(expected.isEmpty());
        }
        rows.passOnAll();
        assertThat(expected).isEmpty();
        assertThat(rows.isEmpty()).isTrue();
    }
}
