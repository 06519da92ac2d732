package io.rowferry.cli.datax;

import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Rewrites a regular expression of Java in the part of the syntax that all databases read alike. It has no backslash. */
final class PortablePattern {
    private static final Map<String, String> CLASSES =
            Map.of("\\d", "[0-9]", "\\D", "[^0-9]", "\\w", "[A-Za-z0-9_]", "\\W", "[^A-Za-z0-9_]");

    /** A class, an escaped mark, a repetition that is neither lazy nor possessive, or one plain character. */
    private static final Pattern TOKEN = Pattern.compile("\\\\[dDwW]|\\\\[\\p{Punct}&&[^\\\\^\\[\\]]]"
            + "|\\[\\^?(?:[^\\\\\\[\\]&$]|\\\\d)++]|(?:[*+?]|\\{\\d{1,2}(?:,\\d{0,2})?})(?![*+?{])"
            + "|\\((?!\\?)|\\$(?![{\\w])|[^\\\\\\[\\]{}*+?($]");

    private PortablePattern() {}

    /** Empty if the expression is faulty, or needs more than that part. */
    static Optional<String> of(String pattern) {
        try {
            var unused = Pattern.compile(pattern);
        } catch (PatternSyntaxException e) {
            return Optional.empty();
        }
        StringBuilder portable = new StringBuilder();
        Matcher token = TOKEN.matcher(pattern);
        for (int at = 0; at < pattern.length(); at = token.end()) {
            if (!token.region(at, pattern.length()).lookingAt()) {
                return Optional.empty();
            }
            String text = token.group();
            portable.append(
                    text.startsWith("\\")
                            ? CLASSES.getOrDefault(text, "[" + text.substring(1) + "]")
                            : text.replace("\\d", "0-9"));
        }
        return Optional.of(portable.toString());
    }
}
