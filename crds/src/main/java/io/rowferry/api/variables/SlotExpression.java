package io.rowferry.api.variables;

import java.time.DateTimeException;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code slot}, shifted and formatted: {@code slot-1d:yyyy-MM-dd}. */
final class SlotExpression {
    private static final Pattern FORM =
            Pattern.compile("slot((?:[+-](?:\\d{1,6}[yMwdhms])+)*)(?::(.+))?", Pattern.DOTALL);
    private static final Pattern STEP = Pattern.compile("([+-]?)(\\d+)(.)");
    private static final Pattern QUOTED = Pattern.compile("'[^']*'");

    private SlotExpression() {}

    static boolean looksLikeOne(String expression) {
        return expression.equals("slot")
                || expression.startsWith("slot-")
                || expression.startsWith("slot+")
                || expression.startsWith("slot:");
    }

    static String evaluate(String expression, ZonedDateTime slot) {
        Matcher form = FORM.matcher(expression);
        if (!form.matches()) {
            throw new VariableException(
                    "${" + expression
                            + "} is not a slot expression. Write it as ${slot-1d:yyyy-MM-dd}; a shift's units are y, M, w, d, h, m and s.");
        }
        String pattern = form.group(2);
        try {
            ZonedDateTime shifted = shift(slot, form.group(1));
            if (pattern == null) {
                return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(shifted);
            }
            refuseSlips(expression, QUOTED.matcher(pattern).replaceAll(""));
            return DateTimeFormatter.ofPattern(pattern, Locale.US).format(shifted);
        } catch (VariableException e) {
            throw e;
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new VariableException("${" + expression + "} has no valid java.time pattern (" + e.getMessage()
                    + "). Put letters that stand for themselves in single quotes.");
        }
    }

    /**
     * Days and longer units follow the calendar, so that a day back is the same time of day even when the clocks
     * change.
     */
    private static ZonedDateTime shift(ZonedDateTime slot, String shifts) {
        ZonedDateTime time = slot;
        long sign = 1;
        for (Matcher step = STEP.matcher(shifts); step.find(); ) {
            if (!step.group(1).isEmpty()) {
                sign = step.group(1).equals("-") ? -1 : 1;
            }
            ChronoUnit unit = switch (step.group(3)) {
                case "y" -> ChronoUnit.YEARS;
                case "M" -> ChronoUnit.MONTHS;
                case "w" -> ChronoUnit.WEEKS;
                case "d" -> ChronoUnit.DAYS;
                case "h" -> ChronoUnit.HOURS;
                case "m" -> ChronoUnit.MINUTES;
                default -> ChronoUnit.SECONDS;
            };
            time = time.plus(sign * Long.parseLong(step.group(2)), unit);
        }
        return time;
    }

    private static void refuseSlips(String expression, String letters) {
        boolean hour = letters.contains("H") || letters.contains("h") || letters.contains("k");
        String slip = null;
        if (letters.contains("Y") && !letters.contains("w")) {
            slip = "Y is the year of the week, which is wrong around New Year. Write yyyy";
        } else if (letters.contains("D") && (letters.contains("M") || letters.contains("m"))) {
            slip = "D is the day of the year. Write dd";
        } else if (letters.contains("m") && !hour && (letters.contains("y") || letters.contains("d"))) {
            slip = "mm is the minute. Write MM for the month";
        } else if (letters.matches("(?s).*[Hh]:?M.*")) {
            slip = "MM is the month. Write mm for the minute";
        } else if (letters.contains("h") && !letters.contains("a")) {
            slip = "hh counts from 1 to 12. Write HH";
        } else if (letters.matches("(?s).*m:?S.*")) {
            slip = "SS is a fraction of a second. Write ss";
        }
        if (slip != null) {
            throw new VariableException("${" + expression + "} is almost surely a slip: " + slip + ".");
        }
    }
}
