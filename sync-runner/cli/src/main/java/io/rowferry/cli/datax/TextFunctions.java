package io.rowferry.cli.datax;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How a family of databases spells the functions that DataX's transformers need. */
enum TextFunctions {
    POSTGRESQL("postgresql|greenplum|opengauss|kingbase") {
        @Override
        String exact(String text) {
            return text + " COLLATE \"C\"";
        }

        /** The option p keeps a dot from matching a line break, as in Java. */
        @Override
        Optional<String> matches(String text, String pattern) {
            return Optional.of(text + " ~ " + literal("(?p)" + pattern));
        }

        /** SHA-1 needs the extension pgcrypto. */
        @Override
        Optional<String> digest(boolean md5, String text) {
            return Optional.of(md5 ? "md5(" + text + ")" : "encode(digest(" + text + ", 'sha1'), 'hex')");
        }
    },

    MYSQL("mysql|tidb|oceanbase") {
        @Override
        String text(String value) {
            return "CONVERT(" + value + " USING utf8mb4)";
        }

        @Override
        String concat(String... texts) {
            return "CONCAT(" + String.join(", ", texts) + ")";
        }

        @Override
        String length(String text) {
            return "CHAR_LENGTH(" + text + ")";
        }

        @Override
        String exact(String text) {
            return "CAST(" + text + " AS BINARY)";
        }

        @Override
        Optional<String> matches(String text, String pattern) {
            return Optional.of(text + " COLLATE utf8mb4_bin REGEXP " + literal(pattern));
        }

        @Override
        Optional<String> digest(boolean md5, String text) {
            return Optional.of((md5 ? "MD5(" : "SHA1(") + text + ")");
        }
    },

    SQLITE("sqlite") {
        /** Only a column that is declared with a type converts what it is compared with. */
        @Override
        String inTypeOf(String value, String number) {
            return "CASE typeof(" + value + ") WHEN 'text' THEN " + number + " ELSE " + number + " + 0 END";
        }
    },

    ORACLE("oracle") {
        @Override
        String text(String value) {
            return "TO_CHAR(" + value + ")";
        }

        @Override
        String exact(String text) {
            return text;
        }

        @Override
        Optional<String> matches(String text, String pattern) {
            return Optional.of("REGEXP_LIKE(" + text + ", " + literal(pattern) + ", 'c')");
        }
    },

    SQLSERVER("sqlserver") {
        /** Style 120 writes a time as yyyy-MM-dd HH:mm:ss. */
        @Override
        String text(String value) {
            return "CONVERT(nvarchar(max), " + value + ", 120)";
        }

        @Override
        String literal(String text) {
            return "N" + super.literal(text);
        }

        @Override
        String concat(String... texts) {
            return "(" + String.join(" + ", texts) + ")";
        }

        /** LEN does not count the spaces at the end. */
        @Override
        String length(String text) {
            return "(LEN(" + text + " + 'x') - 1)";
        }

        @Override
        String substring(String text, int start, String length) {
            return "SUBSTRING(" + text + ", " + (start + 1) + ", " + length + ")";
        }

        @Override
        String rest(String text, int start) {
            return substring(text, start, "DATALENGTH(" + text + ")");
        }

        @Override
        String exact(String text) {
            return text + " COLLATE Latin1_General_BIN2";
        }

        /** A query that starts with WITH cannot be a part of another here. */
        @Override
        String select(String items, String query, List<String> names) {
            return "SELECT " + items + " FROM (" + query + "\n) datax_rows (" + String.join(", ", names) + ")";
        }
    };

    private final String types;

    TextFunctions(String types) {
        this.types = types;
    }

    static Optional<TextFunctions> of(String type) {
        return Stream.of(values()).filter(family -> type.matches(family.types)).findFirst();
    }

    /** A value of any type as a text. */
    String text(String value) {
        return "CAST(" + value + " AS text)";
    }

    String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    String concat(String... texts) {
        return "(" + String.join(" || ", texts) + ")";
    }

    String length(String text) {
        return "LENGTH(" + text + ")";
    }

    /** {@code start} counts from 0. */
    String substring(String text, int start, String length) {
        return "SUBSTR(" + text + ", " + (start + 1) + ", " + length + ")";
    }

    /** All of a text after its first {@code start} characters. */
    String rest(String text, int start) {
        return "SUBSTR(" + text + ", " + (start + 1) + ")";
    }

    /** A text that is compared character by character, whatever its column's collation. */
    String exact(String text) {
        return text + " COLLATE BINARY";
    }

    /** Makes a number in quotes a number beside a number, and a text beside a text. Most databases do so themselves. */
    String inTypeOf(String value, String number) {
        return number;
    }

    /** Empty if the database has no regular expressions. */
    Optional<String> matches(String text, String pattern) {
        return Optional.empty();
    }

    /** MD5 or else SHA-1, in small hexadecimal digits. Empty if the database has neither. */
    Optional<String> digest(boolean md5, String text) {
        return Optional.empty();
    }

    /** Selects from a query, whose columns get these names by position. */
    String select(String items, String query, List<String> names) {
        return "WITH datax_rows (" + String.join(", ", names) + ") AS (" + query + "\n) SELECT " + items
                + " FROM datax_rows";
    }
}
