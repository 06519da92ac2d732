package io.rowferry.jdbc.load;

import io.rowferry.api.run.TriggerFootprint;
import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.connector.WritePlan.Option;
import io.rowferry.engine.table.ColumnNames;
import io.rowferry.jdbc.dialect.Session;
import java.util.List;

/**
 * The triggers that a load fires.
 *
 * @param checked whether the rows must be read back to see what the triggers did to them
 */
record TargetTriggers(List<String> names, boolean checked) {

    /** A table that Rowferry has just designed has none. Its own triggers, for another task, change no row. */
    static TargetTriggers of(Session session, WritePlan plan, boolean newTable) {
        List<String> names = newTable
                ? List.of()
                : session.dialect().catalog().triggers(session, plan.name()).stream()
                        .filter(name -> !name.startsWith(TriggerFootprint.PREFIX))
                        .toList();
        return new TargetTriggers(
                names, !names.isEmpty() && (!plan.has(Option.TRUST_TRIGGERS) || plan.has(Option.CHECKSUM)));
    }

    /** A sentence for {@code plan} that starts with a space, or nothing. */
    String explain() {
        return names.isEmpty()
                ? ""
                : " The target's triggers fire: " + ColumnNames.list(names)
                        + (checked ? ". The rows are read back before the commit." : ". What they do is accepted.");
    }
}
