package io.rowferry.files.state;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * A file with the entries of a map from one key up to the next page's first.
 *
 * @param expires when the last of its entries expires, in seconds since 1970; null if one never does
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record StatePage(String first, String file, @Nullable Long expires) {}
