package io.rowferry.jdbc.standard;

import static java.util.Objects.requireNonNull;

import io.rowferry.engine.store.Endpoint;
import io.rowferry.jdbc.dialect.Dialect;
import io.rowferry.jdbc.dialect.Syntax;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.Set;
import java.util.TimeZone;

/** Puts a dialect together from a sheet. */
public final class StandardDialect {
    private StandardDialect() {}

    public static Dialect of(Endpoint endpoint) {
        return of(endpoint, Sheet.of(requireNonNull(endpoint.spec().type())));
    }

    public static Dialect of(Endpoint endpoint, Sheet sheet) {
        if (sheet.is("times", "calendar")) {
            // Such a driver may pass a time through the JVM's zone all the same, and move one that its clocks skip.
            TimeZone.setDefault(TimeZone.getTimeZone(ZoneOffset.UTC));
        }
        Set<Syntax.Feature> features = EnumSet.of(Syntax.Feature.PORTABLE);
        sheet.list("syntax").forEach(feature -> features.add(Syntax.Feature.valueOf(feature)));
        StandardWire wire = new StandardWire(endpoint, sheet);
        Syntax syntax = new Syntax(sheet.has("quote") ? sheet.get("quote").charAt(0) : wire.askForQuote(), features);
        StandardDefinitions definitions = new StandardDefinitions(sheet, syntax);
        StandardCatalog catalog = new StandardCatalog(sheet, endpoint);
        return new Dialect(
                syntax,
                wire,
                catalog,
                new StandardReading(sheet),
                new StandardTransactions(sheet),
                definitions,
                new StandardWriting(sheet, catalog, definitions));
    }
}
