package io.rowferry.engine.value;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.engine.row.Cell;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.engine.table.Kind;
import io.rowferry.engine.table.Trait;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Plain values are converted by their bytes, and must get the result of the general rule. */
class ShortCutsTest {
    private final Random random = new Random(7);

    private static String apply(Conversion conversion, String text) {
        Cell cell = new Cell();
        cell.set(text);
        try {
            conversion.apply(cell);
            return cell.text();
        } catch (DirtyValue e) {
            return "dirty: " + e.getMessage();
        }
    }

    private String digits(int count) {
        StringBuilder digits = new StringBuilder();
        random.ints(count, 0, 6).forEach(i -> digits.append("000259".charAt(i)));
        return digits.toString();
    }

    private String fraction() {
        return random.nextBoolean() ? "" : "." + digits(1 + random.nextInt(9));
    }

    @Test
    void aNumberLosesOnlyItsNeedlessZeros() {
        Conversion normal = NormalForms.of(ColumnType.of(Kind.DECIMAL));
        for (int i = 0; i < 5000; i++) {
            String text = (random.nextBoolean() ? "" : "-") + digits(1 + random.nextInt(3)) + fraction();
            assertThat(apply(normal, text))
                    .as(text)
                    .isEqualTo(new BigDecimal(text).stripTrailingZeros().toPlainString());
        }
    }

    /** A plus sign leaves the value as it is, and has it parsed. */
    @Test
    void aTimeOfDayIsConvertedAndComparedAsIfItWereParsed() {
        for (int i = 0; i < 5000; i++) {
            String text =
                    "%02d:%02d:%02d".formatted(random.nextInt(26), random.nextInt(60), random.nextInt(60)) + fraction();
            int scale = random.nextInt(7);
            ColumnType type = random.nextBoolean()
                    ? ColumnType.of(Kind.TIME, 0, scale)
                    : ColumnType.of(Kind.INTERVAL, 0, scale, Trait.CLOCK);
            for (Conversion conversion : List.of(
                    TimeConversions.to(ColumnType.ANY_TEXT, type),
                    NormalForms.asStored(ColumnType.of(type.kind(), 0, 9)))) {
                assertThat(apply(conversion, text)).as(text).isEqualTo(apply(conversion, "+" + text));
            }
        }
    }
}
