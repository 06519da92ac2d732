package io.rowferry.api.spec;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which columns a task copies, and where each goes. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Columns(
        @JsonPropertyDescription(
                "How the columns that map does not name find their place. ByName (default): the exact name, else ignoring case and outer spaces. ByPosition: in order. Explicit: they are not copied.")
        @Nullable
        Match match,

        @JsonPropertyDescription(
                "Renames, constants and expressions. A mapping's entries are merged with its batch's, by target column.")
        @Nullable
        List<Entry> map,

        @JsonPropertyDescription(
                "The source's columns that are never read. A name that matches none is an error. In a batch, it must match in some table, and a mapping's list adds to it.")
        @Nullable
        List<String> exclude,

        @JsonPropertyDescription(
                "Like exclude, but the table need not have them. A batch's exclude reaches its tasks here.")
        @Nullable
        List<String> excludeIfPresent) {

    static final Columns DEFAULT = new Columns(null, null, null, null);

    public enum Match {
        @JsonProperty("ByName")
        BY_NAME,
        @JsonProperty("ByPosition")
        BY_POSITION,
        @JsonProperty("Explicit")
        EXPLICIT
    }

    /** One column of the target, and exactly one of {@code from}, {@code position}, {@code value} and {@code expression}. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Entry(
            @JsonPropertyDescription("A column of the source.") @Nullable
            String from,

            @JsonPropertyDescription("A column of the source by its place, from 1, where its name is not known.")
            @Nullable
            Integer position,

            @JsonPropertyDescription(
                    "A constant: text or a whole number. Put any other value in quotes. It may use variables.")
            @Nullable
            String value,

            @JsonPropertyDescription("SQL that the source evaluates for each row.") @Nullable
            String expression,

            @JsonPropertyDescription("The target's column. Default: the name in from.") @Nullable
            String to,

            @JsonPropertyDescription("The column's type in a table that Rowferry creates, as the target writes it.")
            @Nullable
            String type) {}

    public Match matchOrDefault() {
        return requireNonNullElse(match, Match.BY_NAME);
    }

    /** Whether any value of the source may be kept from the target. Only the source's columns can tell for sure. */
    public boolean mayWithhold() {
        return matchOrDefault() == Match.EXPLICIT
                || !mapOrDefault().isEmpty()
                || !excludeOrDefault().isEmpty()
                || !excludeIfPresentOrDefault().isEmpty();
    }

    public List<Entry> mapOrDefault() {
        return requireNonNullElse(map, List.of());
    }

    public List<String> excludeOrDefault() {
        return requireNonNullElse(exclude, List.of());
    }

    public List<String> excludeIfPresentOrDefault() {
        return requireNonNullElse(excludeIfPresent, List.of());
    }
}
