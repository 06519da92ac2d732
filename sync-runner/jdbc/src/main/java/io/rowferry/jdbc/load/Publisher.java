package io.rowferry.jdbc.load;

import io.rowferry.engine.connector.PublishResult;
import io.rowferry.jdbc.dialect.ForeignKey;
import java.util.List;

/**
 * Gives one table its new rows from staging. A table by itself takes one step, {@link #publishAlone}. A table that is
 * linked with others takes three, which {@link LinkedPublish} orders by the foreign keys.
 */
interface Publisher {
    void publishAlone();

    /** Deletes old rows that nothing refers to by these keys, since a new row may take over one of their unique values. */
    void deleteUnreferenced(List<ForeignKey> referring);

    /** Updates and inserts. */
    void write();

    /** Deletes the old rows that are left. */
    void deleteRest();

    /** Checks the result, and says what was done. */
    PublishResult finish();

    /** False if the publish is known to have found no difference. */
    default boolean changedTarget() {
        return true;
    }
}
