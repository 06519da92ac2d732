package io.rowferry.operator.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import java.util.Set;

/** Has the SDK reconcile an object, when something that it depends on has changed. */
public final class Wakeups<T extends HasMetadata> extends AbstractEventSource<Void, T> {
    public Wakeups() {
        super(Void.class, "wakeups");
    }

    public void wake(ObjectKey key) {
        if (isRunning()) {
            getEventHandler().handleEvent(new Event(new ResourceID(key.name(), key.namespace())));
        }
    }

    @Override
    public Set<Void> getSecondaryResources(T primary) {
        return Set.of();
    }
}
