package io.rowferry.api.validation;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers the problems of one spec. */
final class Findings {
    /** Limits the problems, so that a mistake in each of thousands of entries does not make the message unreadable. */
    private static final int MAX_PROBLEMS = 20;

    private final List<Problem> problems = new ArrayList<>();

    void add(Problem problem) {
        problems.add(problem);
    }

    void refuseIf(boolean wrong, String message) {
        if (wrong) {
            problems.add(Problem.invalid(message));
        }
    }

    /** Runs a parser, whose IllegalArgumentException says what is wrong with the field. */
    void parse(String field, Runnable parser) {
        try {
            parser.run();
        } catch (IllegalArgumentException e) {
            problems.add(Problem.invalid(field + ": " + e.getMessage()));
        }
    }

    /** For fields that have no use here. {@code why} follows a field's name in the message. */
    Unused refuseAny(String why) {
        return new Unused(why);
    }

    final class Unused {
        private final String why;

        private Unused(String why) {
            this.why = why;
        }

        Unused of(String field, @Nullable Object value) {
            refuseIf(value != null, field + " " + why + ". Remove it.");
            return this;
        }
    }

    void notBlank(String field, @Nullable String value) {
        refuseIf(value != null && value.isBlank(), field + " is empty. Give it a value, or leave it out.");
    }

    void zone(String field, @Nullable String zone) {
        refuseIf(
                zone != null && (!ZoneId.getAvailableZoneIds().contains(zone) || zone.startsWith("SystemV/")),
                field + " '" + zone + "' is not an IANA time zone. Give a name such as UTC or Asia/Shanghai.");
    }

    boolean none() {
        return problems.isEmpty();
    }

    List<Problem> list() {
        return problems.stream().limit(MAX_PROBLEMS).toList();
    }
}
