package io.rowferry.operator.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;

/** Where an object is. */
public record ObjectKey(String namespace, String name) {
    public static ObjectKey of(HasMetadata object) {
        return new ObjectKey(
                object.getMetadata().getNamespace(), object.getMetadata().getName());
    }

    /** Another name in the same namespace. */
    public ObjectKey sibling(String other) {
        return new ObjectKey(namespace, other);
    }

    @Override
    public String toString() {
        return namespace + "/" + name;
    }
}
