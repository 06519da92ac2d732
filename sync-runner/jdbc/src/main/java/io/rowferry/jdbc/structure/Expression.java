package io.rowferry.jdbc.structure;

import io.rowferry.engine.table.Column;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** SQL from the source's catalog, and the columns that it names. */
final class Expression {
    final List<Token> tokens;
    private final String engine;
    private final List<Column> columns;

    Expression(String engine, List<Column> columns, String sql) {
        this.engine = engine;
        this.columns = columns;
        tokens = Token.split(engine, sql);
    }

    /** The column that the token at this index names, if it names one. */
    Optional<Column> columnAt(int index) {
        Token token = tokens.get(index);
        boolean postgres = engine.equals("postgresql");
        // MySQL's catalog quotes every column, so that a bare word is never one.
        boolean bare = token.type() == Token.Type.WORD && (postgres || engine.equals("sqlite"));
        boolean otherName = is(index + 1, "(")
                || is(index + 1, ".")
                || is(index - 1, "COLLATE")
                || (is(index - 2, "EXTRACT") && bare)
                || (is(index - 1, ".") && postgres);
        if (otherName || (!bare && token.type() != Token.Type.QUOTED_NAME)) {
            return Optional.empty();
        }
        return columns.stream()
                .filter(column -> postgres
                        ? column.name().equals(token.value())
                        : column.name().equalsIgnoreCase(token.value()))
                .findFirst();
    }

    boolean is(int index, String word) {
        return index >= 0 && index < tokens.size() && tokens.get(index).is(word);
    }

    List<Column> columns() {
        return IntStream.range(0, tokens.size())
                .mapToObj(this::columnAt)
                .flatMap(Optional::stream)
                .toList();
    }

    /** The same SQL, with the target's names for columns and types. */
    String renamed(Function<Column, String> columnName, UnaryOperator<String> typeName) {
        StringBuilder sql = new StringBuilder();
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            String space = token.text().startsWith(" ") ? " " : "";
            sql.append(
                    token.type() == Token.Type.CAST
                            ? "::" + typeName.apply(token.value())
                            : columnAt(i)
                                    .map(column -> space + columnName.apply(column))
                                    .orElse(token.text()));
        }
        return sql.toString().strip();
    }
}
