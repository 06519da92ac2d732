package io.rowferry.jdbc.load;

/**
 * Some rows of a temporary table, which statements call {@code s}.
 *
 * @param renamed whether its columns are {@link Statements#renamed}, or else named as the target's
 * @param count how many they are, at most
 */
record StagedRows(String table, boolean renamed, String condition, long count) {
    static final String ALL = "1 = 1";

    StagedRows where(String more, long fewer) {
        return new StagedRows(table, renamed, condition + " AND " + more, fewer);
    }

    String from() {
        return table + " AS s WHERE " + condition;
    }
}
