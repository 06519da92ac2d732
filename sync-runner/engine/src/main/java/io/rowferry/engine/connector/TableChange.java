package io.rowferry.engine.connector;

import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.ColumnNames;
import java.util.List;

/** A change to the definition of a target table that exists. Columns are named as in the target. */
public sealed interface TableChange {
    /** The change in words, for {@code plan} and the log. */
    String describe();

    /** Lets a column be NULL. */
    record AllowNull(Column column) implements TableChange {
        @Override
        public String describe() {
            return "let the column '" + column.name() + "' be NULL";
        }
    }

    /** Gives a column another name. */
    record Rename(Column column, String name) implements TableChange {
        @Override
        public String describe() {
            return "rename the column '" + column.name() + "' to '" + name + "'";
        }
    }

    /** Gives a column the type that a new table would have for the source's column. */
    record Retype(Column column, Column source) implements TableChange {
        @Override
        public String describe() {
            return "change the type of '" + column.name() + "' for "
                    + source.type().declared();
        }
    }

    /** Replaces the primary key. With no columns, it drops it. */
    record ReplaceKey(List<String> columns) implements TableChange {
        @Override
        public String describe() {
            return columns.isEmpty()
                    ? "drop the primary key"
                    : "make " + ColumnNames.list(columns) + " the primary key";
        }
    }
}
