package io.rowferry.jdbc.dialect;

import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Builds a {@link Table} from what a catalog lists about it. */
public final class TableBuilder {
    public enum Sort {
        PRIMARY,
        UNIQUE,
        INDEX,
        /** A foreign key into the table itself. */
        LINK,
        DERIVED,
        NO_TRANSACTIONS
    }

    public record Fact(Sort sort, List<String> columns) {}

    private TableBuilder() {}

    public static Table of(List<Column> columns, List<Fact> facts) {
        Table.Form form = Table.Form.TABLE;
        List<String> primary = List.of();
        List<List<String>> unique = new ArrayList<>();
        Set<String> links = new HashSet<>();
        Set<String> indexed = new HashSet<>();
        for (Fact fact : facts) {
            switch (fact.sort()) {
                case PRIMARY -> primary = fact.columns();
                case UNIQUE -> unique.add(fact.columns());
                case INDEX -> {}
                case LINK -> links.addAll(fact.columns());
                case DERIVED -> form = Table.Form.DERIVED;
                case NO_TRANSACTIONS -> form = Table.Form.TABLE_WITHOUT_TRANSACTIONS;
            }
            if (fact.sort() != Sort.LINK && !fact.columns().isEmpty()) {
                indexed.add(fact.columns().get(0));
            }
        }
        return new Table(form, columns, primary, unique, links, indexed);
    }
}
