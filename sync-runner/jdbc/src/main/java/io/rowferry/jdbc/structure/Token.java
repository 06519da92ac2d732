package io.rowferry.jdbc.structure;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One word, name, literal or sign of the SQL that a catalog holds.
 *
 * @param text as it is written, with any space before it
 * @param value without quotes and escapes; for a cast, the type
 */
public record Token(Type type, String text, String value) {
    public enum Type {
        WORD,
        QUOTED_NAME,
        STRING,
        NUMBER,
        CAST,
        SIGN
    }

    private static final String WORD = "[\\p{L}_\\P{ASCII}][\\w$\\P{ASCII}]*+";
    private static final String QUOTED = "\"(?:[^\"]++|\"\")*+\"";
    private static final String NAME = "(?:" + WORD + "|" + QUOTED + ")";
    private static final Pattern POSTGRESQL = pattern("'(?:[^']++|'')*+'", QUOTED);
    private static final Pattern MYSQL = pattern("'(?:[^'\\\\]++|''|\\\\.)*+'", QUOTED + "|`(?:[^`]++|``)*+`");
    private static final Pattern SQLITE = pattern("'(?:[^']++|'')*+'", QUOTED + "|`(?:[^`]++|``)*+`|\\[[^]]*+]");
    private static final Pattern ESCAPE = Pattern.compile("(?s)''|\\\\.");

    private static Pattern pattern(String string, String quotedName) {
        return Pattern.compile(
                "(?s)\\G(?<space>(?:\\s++|--[^\\n]*+|/\\*.*?\\*/)*+)(?<token>(?<string>" + string
                        + ")|(?<quoted>" + quotedName + ")|(?<word>" + WORD
                        + ")|(?<number>(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?)|::(?<cast>" + NAME + "(?:\\."
                        + NAME
                        + ")?(?: varying| precision)?(?:\\([\\d,]++\\))?(?: with(?:out)? time zone)?(?:\\[])*+)|<>|<=|>=|!=|==|.)");
    }

    /** Splits SQL of that engine. Comments become spaces. */
    public static List<Token> split(String engine, String sql) {
        Pattern pattern = engine.equals("postgresql") ? POSTGRESQL : engine.equals("sqlite") ? SQLITE : MYSQL;
        List<Token> tokens = new ArrayList<>();
        Matcher match = pattern.matcher(sql);
        while (match.find()) {
            String token = match.group("token");
            String text = (match.group("space").isEmpty() ? "" : " ") + token;
            if (match.group("string") != null) {
                tokens.add(new Token(Type.STRING, text, pattern.equals(MYSQL) ? unescape(token) : unquote(token)));
            } else if (match.group("quoted") != null) {
                tokens.add(new Token(Type.QUOTED_NAME, text, unquote(token)));
            } else if (match.group("cast") != null) {
                tokens.add(new Token(Type.CAST, text, match.group("cast")));
            } else {
                Type type = match.group("word") != null
                        ? Type.WORD
                        : match.group("number") != null ? Type.NUMBER : Type.SIGN;
                tokens.add(new Token(type, text, token));
            }
        }
        return tokens;
    }

    private static String unquote(String quoted) {
        String quote = quoted.substring(0, 1);
        String inside = quoted.substring(1, quoted.length() - 1);
        return quote.equals("[") ? inside : inside.replace(quote + quote, quote);
    }

    private static String unescape(String quoted) {
        return ESCAPE.matcher(quoted.substring(1, quoted.length() - 1))
                .replaceAll(escape -> Matcher.quoteReplacement(
                        switch (escape.group().charAt(1)) {
                            case 'n' -> "\n";
                            case 'r' -> "\r";
                            case 't' -> "\t";
                            case '0' -> "\0";
                            case 'Z' -> "\032";
                            default -> escape.group().substring(1);
                        }));
    }

    /** Whether it is this keyword or sign. */
    public boolean is(String word) {
        return (type == Type.WORD || type == Type.SIGN) && value.equalsIgnoreCase(word);
    }

    public static String join(List<Token> tokens) {
        return tokens.stream().map(Token::text).collect(joining()).strip();
    }

    /** The index of the parenthesis that closes the one at {@code open}. */
    public static int closing(List<Token> tokens, int open) {
        int depth = 0;
        for (int i = open; i < tokens.size(); i++) {
            depth += tokens.get(i).is("(") ? 1 : tokens.get(i).is(")") ? -1 : 0;
            if (depth == 0) {
                return i;
            }
        }
        return tokens.size() - 1;
    }
}
