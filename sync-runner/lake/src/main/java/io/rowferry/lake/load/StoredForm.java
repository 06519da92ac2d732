package io.rowferry.lake.load;

import io.rowferry.engine.row.Cell;
import io.rowferry.engine.value.DirtyValue;
import io.rowferry.lake.value.IcebergValues;
import io.rowferry.lake.value.StoredValue;
import io.rowferry.storage.parquet.CellParser;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Gives new and old rows one form, in which they have the same bytes only if the table would store the same values for
 * them. One thread may use it, and each result is valid until the next.
 */
final class StoredForm {
    private final List<NestedField> fields;
    private final FieldForm[] forms;
    private final Cell[] cells;

    StoredForm(List<NestedField> fields) {
        this.fields = fields;
        forms = fields.stream().map(FieldForm::new).toArray(FieldForm[]::new);
        cells = new Cell[forms.length];
    }

    Cell[] ofNewRow(Cell[] row) {
        for (int i = 0; i < forms.length; i++) {
            cells[i] = forms[i].ofCell(row[i]);
        }
        return cells;
    }

    /** Returns a function for records with these fields, among which must be the form's own. */
    Function<Record, Cell[]> ofOldRows(List<NestedField> read) {
        int[] indexes = fields.stream().mapToInt(read::indexOf).toArray();
        return row -> {
            for (int i = 0; i < forms.length; i++) {
                cells[i] = forms[i].ofValue(row.get(indexes[i]));
            }
            return cells;
        };
    }

    /** A type that has no {@link StoredValue}, such as a list, gets the one text that Rowferry writes for its value. */
    private static final class FieldForm {
        private final Type type;
        private final @Nullable CellParser toStored;
        private final IcebergValues.Parser toObject;
        private final StoredValue stored = new StoredValue();
        private final Cell text = new Cell();

        FieldForm(NestedField field) {
            type = field.type();
            toStored = StoredValue.typeOf(field).map(CellParser::of).orElse(null);
            toObject = IcebergValues.parser(type);
        }

        Cell ofCell(Cell cell) {
            if (cell.isNull()) {
                return cell;
            }
            if (toStored != null) {
                toStored.parse(cell, stored);
                return stored.cell();
            }
            try {
                return ofValue(toObject.parse(cell));
            } catch (DirtyValue e) {
                // No stored row has this value. Writing the row will report it.
                return cell;
            }
        }

        Cell ofValue(@Nullable Object value) {
            if (value instanceof StoredValue held) {
                return held.cell();
            }
            IcebergValues.show(type, value, text);
            return toStored == null ? text : ofCell(text);
        }
    }
}
