package io.rowferry.api.spec;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A rule that hides the values of the columns that it names. It has exactly one of {@code with} and {@code value}. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Mask(
        @JsonPropertyDescription("A column's name, or a glob with `*` and `?`. Case is ignored.") @Nullable
        String name,

        @JsonPropertyDescription(
                "Hash: a keyed hash, for text, bytes and UUIDs. Email: the same, as an address under example.invalid. Clear: NULL. Hash and Email need maskKey on the source's SyncConnection.")
        @Nullable
        Method with,

        @JsonPropertyDescription(
                "A constant that replaces every value but NULL: text or a whole number. Put any other value in quotes.")
        @Nullable
        String value) {

    public enum Method {
        @JsonProperty("Hash")
        HASH,
        @JsonProperty("Email")
        EMAIL,
        @JsonProperty("Clear")
        CLEAR
    }

    /** Whether the result is a keyed hash, so that different values stay different. */
    public boolean hashes() {
        return with == Method.HASH || with == Method.EMAIL;
    }

    public boolean hasWildcard() {
        return glob().contains("*") || glob().contains("?");
    }

    /** A name without a wildcard also ignores spaces, hyphens and underscores, as other names of columns do. */
    public boolean matches(String column) {
        String lower = column.strip().toLowerCase(Locale.ROOT);
        return hasWildcard()
                ? Glob.matches(glob(), lower)
                : withoutSeparators(glob()).equals(withoutSeparators(lower));
    }

    private String glob() {
        return requireNonNullElse(name, "").strip().toLowerCase(Locale.ROOT);
    }

    private static String withoutSeparators(String name) {
        return name.replaceAll("[\\s\\p{Z}_-]", "");
    }
}
