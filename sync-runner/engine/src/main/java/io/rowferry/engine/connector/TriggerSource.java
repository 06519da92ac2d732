package io.rowferry.engine.connector;

import io.rowferry.api.run.TriggerFootprint;

/** A source that can log a table's changes with triggers. */
public interface TriggerSource extends CursorSource {
    ChangeLog changeLog(CaptureSpec capture);

    void removeTriggers(TriggerFootprint footprint);
}
