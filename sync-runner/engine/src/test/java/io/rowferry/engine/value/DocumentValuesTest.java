package io.rowferry.engine.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowferry.engine.row.Cell;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.engine.table.Kind;
import io.rowferry.engine.table.Trait;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentValuesTest {
    private static final ColumnType WRITTEN = ColumnType.of(Kind.TEXT, Trait.WRITTEN);
    private static final ColumnType DOCUMENT = WRITTEN.with(Trait.DOCUMENT);
    private static final ColumnType INTEGER = ColumnType.of(Kind.INTEGER, 64, 0);

    private static String convert(ColumnType from, String text, Cell.Storage storage, ColumnType to) throws DirtyValue {
        Cell cell = new Cell();
        cell.set(text);
        cell.storeAs(storage);
        Conversions.between(from, to, ValueSettings.DEFAULT).orElseThrow().apply(cell);
        assertThat(cell.storage()).isEqualTo(Cell.Storage.STATIC);
        return cell.text();
    }

    @Test
    void aStringKeepsItsQuotesInJsonAlone() throws DirtyValue {
        assertThat(convert(DOCUMENT, "1\n", Cell.Storage.TEXT, ColumnType.of(Kind.JSON)))
                .isEqualTo("\"1\\n\"");
        assertThat(convert(DOCUMENT, "1", Cell.Storage.STATIC, ColumnType.of(Kind.JSON)))
                .isEqualTo("1");
        assertThat(convert(DOCUMENT, "1", Cell.Storage.TEXT, ColumnType.of(Kind.TEXT)))
                .isEqualTo("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " 1", "true", "1.5", "[1]"})
    void whatIsNoWholeNumberIsDirtyInAnIntegerColumn(String text) {
        assertThatThrownBy(() -> convert(DOCUMENT, text, Cell.Storage.TEXT, INTEGER))
                .isInstanceOf(DirtyValue.class)
                .hasMessageNotContaining("source.format");
    }

    @Test
    void trueAndFalseSuitTheNumberThatIsMysqlsBoolean() throws DirtyValue {
        ColumnType flag = ColumnType.of(Kind.INTEGER, 8, 0).declaredAs("mysql", "tinyint(1)");
        assertThat(convert(DOCUMENT, "true", Cell.Storage.STATIC, flag)).isEqualTo("1");
        assertThat(convert(WRITTEN, "FALSE", Cell.Storage.STATIC, flag)).isEqualTo("0");
    }
}
