package io.rowferry.engine.value;

import java.time.ZoneId;
import java.time.ZoneOffset;

/** The two connections' settings for values that could be read in more than one way. */
public record ValueSettings(ZoneId sourceZone, ZoneId targetZone, boolean zeroDatesAsNull, Notation notation) {
    public static final ValueSettings DEFAULT = new ValueSettings(ZoneOffset.UTC, ZoneOffset.UTC, false);

    public ValueSettings(ZoneId sourceZone, ZoneId targetZone, boolean zeroDatesAsNull) {
        this(sourceZone, targetZone, zeroDatesAsNull, Notation.PLAIN);
    }
}
