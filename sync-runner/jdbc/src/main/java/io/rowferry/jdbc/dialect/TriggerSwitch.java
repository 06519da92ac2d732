package io.rowferry.jdbc.dialect;

import io.rowferry.api.spec.TableName;
import java.util.List;

/** Switches a table's triggers off within one transaction, so that no other session ever finds them off. */
public interface TriggerSwitch {
    /** Fails if the login may not do it. */
    default void requireAllowed(Session session, TableName table) {}

    /** Switches off those of the triggers that have these names, and returns the statements that restore them. */
    List<String> disable(Session session, TableName table, List<String> names);
}
