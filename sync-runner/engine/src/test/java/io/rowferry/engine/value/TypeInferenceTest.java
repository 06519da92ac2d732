package io.rowferry.engine.value;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.engine.row.Cell;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.ColumnType;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TypeInferenceTest {
    private static final String[] VALUES = {
        "7", "-0.50", "123456789012345.67", "2026-03-08", "2024-02-29 23:59:59", "2026-03-08 02:30:00.123456"
    };

    /** A date format that no value follows changes no type, but it turns off the short way for plain values. */
    @Test
    void plainValuesGetTheTypeThatTheGeneralRulesGive() {
        Random random = new Random(1);
        for (int i = 0; i < 3_000; i++) {
            StringBuilder text = new StringBuilder(VALUES[random.nextInt(VALUES.length)]);
            for (int edits = random.nextInt(3); edits > 0; edits--) {
                int at = random.nextInt(text.length() + 1);
                text.replace(at, at + random.nextInt(2), String.valueOf("0139.- :".charAt(random.nextInt(8))));
            }
            String separator = random.nextBoolean() ? null : ".";
            assertThat(type(new Notation(separator, null), text.toString()))
                    .as(text.toString())
                    .isEqualTo(type(new Notation(separator, "'day' d"), text.toString()));
        }
    }

    private static ColumnType type(Notation notation, String value) {
        TypeInference inference = new TypeInference(notation, false);
        Cell cell = new Cell();
        cell.set(value);
        inference.see(cell);
        return inference.type("file", Column.of("c", ColumnType.ANY_TEXT, true));
    }
}
